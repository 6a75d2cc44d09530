/** The list of kinds. Each has a package of its own below this one. */
@NullMarked
package dev.chandler.kinds;

import org.jspecify.annotations.NullMarked;
