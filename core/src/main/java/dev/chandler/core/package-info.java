/** The line that every kind runs. It knows no kind and no outside system. */
@NullMarked
package dev.chandler.core;

import org.jspecify.annotations.NullMarked;
