/** Admission capabilities: what users write. It needs no cloud library. */
@NullMarked
package dev.chandler.sdk;

import org.jspecify.annotations.NullMarked;
