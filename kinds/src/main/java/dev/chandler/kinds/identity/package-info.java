/** The Identity kind. */
@NullMarked
package dev.chandler.kinds.identity;

import org.jspecify.annotations.NullMarked;
