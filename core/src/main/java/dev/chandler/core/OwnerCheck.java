package dev.chandler.core;

import java.util.Map;

/**
 * Checks that no other cluster has taken over the object's resources. The check runs once in each
 * pipeline run, before the first write. A step that makes its own API calls cannot see the owner,
 * so the check plans another step that can.
 */
final class OwnerCheck {
  private boolean done;

  void planned(Step step) {
    done |= step.seesOwner();
  }

  /**
   * Plans the first of these steps that can see the owner, unless such a step has been planned
   * already.
   *
   * @throws Failure if another cluster is the owner, or the cloud cannot be asked
   */
  void beforeWrite(Map<StepContext, Step> steps) {
    for (var each : steps.entrySet()) {
      var entry = each.getKey().ledger().entry();
      if (!done
          && each.getValue().seesOwner()
          && entry.owner() != null
          && entry.owner().claim() != null) {
        check(each.getValue(), each.getKey());
      }
    }
  }

  private void check(Step step, StepContext context) {
    try (var _ = step.plan(context.asRoutine())) {
      done = true;
    } catch (Failure failure) {
      if (failure.isTemporary() || failure.reason() == Reason.Standby) {
        throw failure;
      }
    }
  }
}
