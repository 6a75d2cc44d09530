package dev.chandler.manifests.names;

import dev.chandler.manifests.document.InputError;

/**
 * A warning of a name that is not among the files, or not among those of its own kustomization.
 *
 * @param wasRenamed whether the files have the object under a prefixed name, so that the old name
 *     is almost surely a mistake
 */
public record AbsentName(InputError warning, boolean wasRenamed) {}
