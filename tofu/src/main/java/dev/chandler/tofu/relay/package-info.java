/** Keeps providers running between OpenTofu runs, behind a relay. */
@NullMarked
package dev.chandler.tofu.relay;

import org.jspecify.annotations.NullMarked;
