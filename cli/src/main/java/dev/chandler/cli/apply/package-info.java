/** Applies manifests, and shows the progress of their objects. */
@NullMarked
package dev.chandler.cli.apply;

import org.jspecify.annotations.NullMarked;
