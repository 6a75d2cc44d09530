/** Reads manifests as people save them, and says exactly what is wrong with them. */
@NullMarked
package dev.chandler.cli.input;

import org.jspecify.annotations.NullMarked;
