package dev.chandler.core.kind;

import dev.chandler.core.PodKeys;

/** A kind with Secret keys that a wired pod gets differently from the rest. */
public interface HasPodKeys<S> extends Kind<S> {
  PodKeys podKeys();
}
