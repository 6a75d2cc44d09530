/** Puts the operator's parts together. */
@NullMarked
package dev.chandler.operator;

import org.jspecify.annotations.NullMarked;
