package dev.chandler.core;

import java.util.function.BooleanSupplier;

/**
 * A check that runs before every call that can change an outside system. It is needed because a
 * paused process can resume in the middle of its work, after another process has become the leader.
 */
@FunctionalInterface
public interface Fence {
  /** A Fence that always passes, for a process that has no other replica to compete with. */
  Fence NONE = () -> {};

  /**
   * Returns normally only if this process may still make changes.
   *
   * @throws Failure if it may not
   */
  void check();

  static Fence whileTrue(BooleanSupplier leads) {
    return () -> {
      if (!leads.getAsBoolean()) {
        throw Failure.temporary("This replica is no longer the leader");
      }
    };
  }
}
