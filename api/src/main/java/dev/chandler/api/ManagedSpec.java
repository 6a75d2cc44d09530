package dev.chandler.api;

import org.jspecify.annotations.Nullable;

/** The spec fields shared by all kinds that create something, in the cloud or in the cluster. */
public interface ManagedSpec {
  @Nullable String preset();

  DeletionPolicy deletionPolicy();

  @Nullable Boolean adopt();

  @Nullable Boolean suspend();

  default boolean adopts() {
    return Boolean.TRUE.equals(adopt());
  }

  default boolean suspends() {
    return Boolean.TRUE.equals(suspend());
  }
}
