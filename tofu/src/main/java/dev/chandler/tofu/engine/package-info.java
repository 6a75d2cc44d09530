/** Runs OpenTofu: plans, applies, and the state backend. */
@NullMarked
package dev.chandler.tofu.engine;

import org.jspecify.annotations.NullMarked;
