package dev.chandler.api;

import org.jspecify.annotations.Nullable;

/** The spec of an object whose changes reach its users a few at a time. */
public interface RolloutSpec {
  /** Null means {@link Rollout#USUAL}. */
  @Nullable Rollout rollout();
}
