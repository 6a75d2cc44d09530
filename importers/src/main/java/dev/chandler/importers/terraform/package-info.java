/** Reads the state of Terraform or OpenTofu, and says how to release resources from it. */
@NullMarked
package dev.chandler.importers.terraform;

import org.jspecify.annotations.NullMarked;
