/** Builds kustomizations, and traces the result back to the user's files. */
@NullMarked
package dev.chandler.manifests.kustomize;

import org.jspecify.annotations.NullMarked;
