/**
 * The stage pipeline that every kind runs. This package depends on no kind and no outside system.
 */
@NullMarked
package dev.chandler.core;

import org.jspecify.annotations.NullMarked;
