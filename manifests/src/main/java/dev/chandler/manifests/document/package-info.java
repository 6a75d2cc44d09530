/** Reads YAML and JSON as kubectl does, with the line of every field. */
@NullMarked
package dev.chandler.manifests.document;

import org.jspecify.annotations.NullMarked;
