package dev.chandler.tofu.engine;

import dev.chandler.core.Workers;
import java.util.function.Supplier;

/**
 * Says when a tenant's run may start. Checks for drift and applies that take many minutes together
 * never have more than three quarters of the appliers, and no planner, so other work does not wait
 * for them. Slow applies leave one of those to the checks, since an object whose check is queued
 * cannot be changed.
 */
final class Lanes {
  private final Workers planners;
  private final Workers appliers;
  private final Workers unhurried;
  private final Workers checkers;
  private final Workers slow;
  private final Workers readers;

  Lanes(int plansAtOnce, int appliesAtOnce) {
    int half = Math.max(1, appliesAtOnce / 2);
    int most = Math.max(1, appliesAtOnce * 3 / 4);
    // One namespace whose plans hang leaves a planner to the others.
    planners = new Workers(plansAtOnce, Math.max(1, plansAtOnce - 1));
    appliers = new Workers(appliesAtOnce);
    unhurried = new Workers(most);
    checkers = new Workers(half);
    slow = new Workers(Math.max(1, most - 1), half);
    readers = new Workers(4 * appliesAtOnce);
  }

  /** For a check that starts no process, and makes one cloud call at a time. */
  <T> T read(String tenant, Supplier<T> work) {
    return readers.run(tenant, work);
  }

  <T> T plan(String tenant, Supplier<T> work) {
    return planners.run(tenant, work);
  }

  <T> T check(String tenant, Supplier<T> work) {
    return checkers.run(tenant, () -> unhurriedly(tenant, work));
  }

  <T> T apply(String tenant, Supplier<T> work) {
    return appliers.run(tenant, work);
  }

  <T> T applySlowly(String tenant, Supplier<T> work) {
    return slow.run(tenant, () -> unhurriedly(tenant, work));
  }

  private <T> T unhurriedly(String tenant, Supplier<T> work) {
    return unhurried.run(tenant, () -> apply(tenant, work));
  }
}
