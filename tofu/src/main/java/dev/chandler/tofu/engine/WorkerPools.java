package dev.chandler.tofu.engine;

import dev.chandler.core.FairSemaphore;
import java.util.function.Supplier;

/**
 * Decides when a tenant's run may start. Drift checks and slow applies together use at most three
 * quarters of the apply workers, and no plan worker, so other work does not wait for them. Slow
 * applies leave one of those workers to the drift checks, since an object cannot be changed while
 * its check is queued.
 */
final class WorkerPools {
  private final FairSemaphore planners;
  private final FairSemaphore appliers;
  private final FairSemaphore unhurried;
  private final FairSemaphore checkers;
  private final FairSemaphore slow;
  private final FairSemaphore readers;

  WorkerPools(int plansAtOnce, int appliesAtOnce) {
    int half = Math.max(1, appliesAtOnce / 2);
    int most = Math.max(1, appliesAtOnce * 3 / 4);
    // No namespace may take every planner, in case its plans hang.
    planners = new FairSemaphore(plansAtOnce, Math.max(1, plansAtOnce - 1));
    appliers = new FairSemaphore(appliesAtOnce);
    unhurried = new FairSemaphore(most);
    checkers = new FairSemaphore(half);
    slow = new FairSemaphore(Math.max(1, most - 1), half);
    readers = new FairSemaphore(4 * appliesAtOnce);
  }

  /** Runs a drift check that starts no process, and makes one cloud call at a time. */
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
