/** The list of kinds. */
@NullMarked
package dev.chandler.operator.kinds;

import org.jspecify.annotations.NullMarked;
