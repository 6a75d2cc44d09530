/** Gives pods what they name, and holds them back until it is there. */
@NullMarked
package dev.chandler.operator.wiring;

import org.jspecify.annotations.NullMarked;
