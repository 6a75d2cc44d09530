package dev.chandler.core;

import java.util.SequencedMap;
import java.util.function.Supplier;

/** Removes what an object's steps have made. Every approval is asked for before anything goes. */
record Teardown(
    Ledger ledger, Orders orders, Line.Observer observer, Supplier<SequencedMap<Job, Step>> steps) {
  /** Returns whether there was anything. */
  boolean run() {
    steps.get().forEach(this::guard);
    var ownerCheck = new OwnerCheck();
    var destroyed = false;
    for (var each : steps.get().reversed().entrySet()) {
      try (var plan = each.getValue().planRemoval(each.getKey())) {
        ownerCheck.planned(each.getValue());
        if (!plan.change().isEmpty()) {
          ownerCheck.beforeWrite(steps.get());
          plan.check();
          destroyed = true;
          ledger.update(Entry::unproven);
          observer.applying(each.getKey().stage(), plan.change());
        }
        plan.apply();
      }
    }
    steps.get().keySet().forEach(job -> new HeldNames(job).release(_ -> true));
    if (ledger.entry().tombstone().stored().isEmpty()) {
      ledger.delete();
    } else {
      ledger.update(Entry::tombstone);
    }
    return destroyed;
  }

  private void guard(Job job, Step step) {
    if (step.guardsRemoval()) {
      var guard = new Guard(job, Guard.REMOVAL);
      try (var plan = step.planRemoval(job)) {
        var objection = guard.admit(guard.identify(plan.change()), orders.approval());
        if (objection.isPresent()) {
          throw Failure.of(objection.get());
        }
      }
    }
  }
}
