package dev.chandler.core;

import java.util.function.BooleanSupplier;

/**
 * Stands before every call that can change something outside. A process that was paused wakes in
 * the middle of its work, after another has taken that over.
 */
@FunctionalInterface
public interface Fence {
  /** For a process that has no rival. */
  Fence NONE = () -> {};

  /**
   * Returns only if this process may still act.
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
