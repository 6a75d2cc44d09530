package dev.chandler.api;

import org.jspecify.annotations.Nullable;

/** The spec of an object whose changes are rolled out to a few of its users at a time. */
public interface RolloutSpec {
  /** Null means {@link Rollout#USUAL}. */
  @Nullable Rollout rollout();
}
