package dev.chandler.core;

import java.util.Map;

/**
 * Sees, once in a pass and before its first write, that no other cluster has taken the object's
 * resources over. A step that makes its own calls cannot tell, so one that can is planned for it.
 */
final class OwnerCheck {
  private boolean done;

  void planned(Step step) {
    done |= step.seesOwner();
  }

  /**
   * Plans the first of these steps that can see the owner, unless one has been planned.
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
