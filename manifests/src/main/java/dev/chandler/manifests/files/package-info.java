/** Reads and checks manifests from files, with no cluster. */
@NullMarked
package dev.chandler.manifests.files;

import org.jspecify.annotations.NullMarked;
