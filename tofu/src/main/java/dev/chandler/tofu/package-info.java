/** OpenTofu as a step of the stage pipeline: stacks as values, and how they are rendered. */
@NullMarked
package dev.chandler.tofu;

import org.jspecify.annotations.NullMarked;
