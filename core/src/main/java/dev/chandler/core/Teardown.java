package dev.chandler.core;

import java.util.SequencedMap;
import java.util.function.Supplier;

/**
 * Removes what an object's steps have created. All approvals are checked before anything is
 * deleted.
 */
record Teardown(
    Ledger ledger,
    ReconcileOptions options,
    StagePipeline.Observer observer,
    Supplier<SequencedMap<StepContext, Step>> steps) {
  /** Runs the removal, and returns whether anything was destroyed. */
  boolean run(Runnable onceAdmitted) {
    steps.get().forEach(this::guard);
    onceAdmitted.run();
    var ownerCheck = new OwnerCheck();
    var destroyed = false;
    for (var each : steps.get().reversed().entrySet()) {
      try (var plan = each.getValue().planRemoval(each.getKey())) {
        ownerCheck.planned(each.getValue());
        if (!plan.change().isEmpty()) {
          ownerCheck.beforeWrite(steps.get());
          plan.check();
          destroyed = true;
          observer.intends(ledger, plan.change(), StagePipeline.Cause.PLAN);
          ledger.update(LedgerEntry::unproven);
          observer.applying(each.getKey().stage(), plan.change());
        }
        plan.apply();
      }
    }
    steps.get().keySet().forEach(context -> new NameClaims(context).release(_ -> true));
    ledger.clear();
    return destroyed;
  }

  private void guard(StepContext context, Step step) {
    if (step.guardsRemoval()) {
      var guard = new Guard(context, Guard.REMOVAL);
      try (var plan = step.planRemoval(context)) {
        var objection = guard.admit(guard.identify(plan.change()), options.approval(), observer);
        if (objection.isPresent()) {
          throw Failure.of(objection.get());
        }
      }
    }
  }
}
