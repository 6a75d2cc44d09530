/** A stand-in node, which reports pods as running but runs only Chandler's own images. */
@NullMarked
package dev.chandler.sandbox.node;

import org.jspecify.annotations.NullMarked;
