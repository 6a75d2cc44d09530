/** The names by which manifests refer to each other, and which a tool may rename. */
@NullMarked
package dev.chandler.manifests.names;

import org.jspecify.annotations.NullMarked;
