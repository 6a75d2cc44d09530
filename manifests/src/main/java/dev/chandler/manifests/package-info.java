/** How specs are read: the registry of kinds, Preset layers, and the resolver of references. */
@NullMarked
package dev.chandler.manifests;

import org.jspecify.annotations.NullMarked;
