/** Reads the outline of OpenTofu files, with line numbers, and evaluates only constants. */
@NullMarked
package dev.chandler.tofu.hcl;

import org.jspecify.annotations.NullMarked;
