package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.core.LedgerEntry.StageRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes away access that an object has granted, and applies nothing else of its stages. These are
 * the only writes to the cloud under {@code spec.drift: Report}.
 *
 * @param blueprint what was last applied, without the access that is to go
 * @param hasCause whether any access is known to have been taken away. If not, only the steps run
 *     that {@linkplain Step#onlyWithdraws find that out for themselves}.
 * @param recheck whether those steps run even if they have not changed
 */
public record AccessWithdrawal(
    Ledger ledger, Blueprint blueprint, boolean hasCause, boolean recheck) {
  /** Marks the fingerprint of a step of which only this much is applied, so that a repair plans. */
  private static final String PARTLY = "access-only/";

  /**
   * Runs the withdrawal. One stage's failure does not keep the others from withdrawing.
   *
   * @return what the first stage that failed is waiting for; empty if all is withdrawn
   */
  public Optional<Progress> run(
      NameRegistry names, Backoff backoff, StagePipeline.Observer observer) {
    var steps = steps(names, backoff);
    var ownerCheck = new OwnerCheck();
    var failures = new ArrayList<Progress>();
    steps.forEach(
        (context, step) -> {
          try {
            backoff.enter(context.stage());
            if (isDue(context, step)) {
              withdraw(context, step, () -> ownerCheck.beforeWrite(steps), observer);
            }
            if (hasCause) {
              Requests.make(context, step, true);
            }
          } catch (Failure failure) {
            failures.add(failure.progress(backoff));
          }
        });
    if (hasCause && failures.isEmpty()) {
      Requests.trim(ledger, steps);
    }
    return failures.stream().findFirst();
  }

  /** What the last withdrawals have to say in the status, such as that they could not check. */
  public static Outputs notes(LedgerEntry entry) {
    return entry.stages().values().stream()
        .filter(it -> it.fingerprint().startsWith(PARTLY))
        .map(it -> it.outputs().onlyNotes())
        .reduce(Outputs.NONE, Outputs::plus);
  }

  /** The changes that {@link #run} would make. Writes nothing, if the Ledger is a draft. */
  public List<Change> preview(NameRegistry names, Backoff backoff) {
    var changes = new ArrayList<Change>();
    steps(names, backoff)
        .forEach(
            (context, step) -> {
              if (isDue(context, step)) {
                try (var plan = step.planAccess(context)) {
                  changes.add(new Guard(context, "").identify(plan.change()));
                }
              }
            });
    return changes;
  }

  private Map<StepContext, Step> steps(NameRegistry names, Backoff backoff) {
    var options = new ReconcileOptions(false, "", Adoption.NOT_ASKED);
    var steps = new LinkedHashMap<StepContext, Step>();
    blueprint
        .steps(ledger.entry())
        .forEach(
            (stage, step) ->
                steps.put(new StepContext(stage.name(), ledger, names, backoff, options), step));
    return steps;
  }

  private boolean isDue(StepContext context, Step step) {
    if (step.onlyWithdraws() && recheck) {
      return true;
    }
    var applied = last(context).fingerprint();
    return hasCause
        && (step.onlyWithdraws() || !(step instanceof ProofStep))
        && step.obstacle().isEmpty()
        && !List.of(step.fingerprint(), PARTLY + step.fingerprint()).contains(applied);
  }

  private void withdraw(
      StepContext context, Step step, Runnable checkOwner, StagePipeline.Observer observer) {
    var last = last(context);
    var outputs = last.outputs().withoutRemarks();
    Outputs result;
    try (var plan = step.planAccess(context)) {
      var change = plan.change();
      if (change.needsApproval()) {
        throw Failure.permanent(
            Reason.Unusable,
            "Access cannot be withdrawn without an approval, since the plan would "
                + change.summary(),
            "Set spec.drift to Repair, and approve the plan.");
      }
      if (change.isEmpty()) {
        result = plan.asFound();
        recordLossOfAccess(result);
      } else {
        if (!step.seesOwner()) {
          checkOwner.run();
        }
        observer.intends(ledger, change, StagePipeline.Cause.PLAN);
        record(context, new StageRecord(PARTLY, outputs, false));
        observer.applying(context.stage(), change);
        result = plan.apply();
      }
    }
    // Other steps do not run at each check, so their notes would go out of date.
    var notes = step.onlyWithdraws() ? result.onlyNotes() : Outputs.NONE;
    record(
        context, new StageRecord(PARTLY + step.fingerprint(), outputs.plus(notes), last.proven()));
  }

  /** A step may withdraw by its outputs alone, which pods and other objects get once proven. */
  private void recordLossOfAccess(Outputs found) {
    var proven = ledger.entry().proven();
    if (proven != null && found.is(Outputs.WITHDRAWN)) {
      var outputs = proven.outputs().plus(found);
      var binding = blueprint.binding().apply(outputs).orElse(null);
      ledger.update(entry -> entry.withObserved(new LedgerEntry.Proven(outputs, binding)));
    }
  }

  private StageRecord last(StepContext context) {
    return requireNonNullElse(
        ledger.entry().stages().get(context.stage()), new StageRecord("", Outputs.NONE, false));
  }

  private void record(StepContext context, StageRecord record) {
    ledger.update(entry -> entry.withStage(context.stage(), record));
  }
}
