/** Applies manifests, and shows how far they have come. */
@NullMarked
package dev.chandler.cli.apply;

import org.jspecify.annotations.NullMarked;
