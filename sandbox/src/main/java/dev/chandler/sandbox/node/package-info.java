/** A node that runs nothing. */
@NullMarked
package dev.chandler.sandbox.node;

import org.jspecify.annotations.NullMarked;
