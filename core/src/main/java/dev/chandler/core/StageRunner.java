package dev.chandler.core;

import static java.util.stream.Collectors.toSet;

import dev.chandler.core.LedgerEntry.StageRecord;
import dev.chandler.core.Progress.Done;
import dev.chandler.core.Progress.Stalled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Plans, guards, applies and proves the stages of one {@link StagePipeline} run, one at a time. A
 * proven stage stays proven if an edit of its spec is held, or if its plan fails before the run has
 * changed anything.
 */
final class StageRunner {

  /** What a run is for. */
  enum Mode {
    /** It applies the present spec. */
    ADVANCES,
    /** It keeps up the spec that was last applied. */
    MAINTAINS,
    /** The same, in a namespace that is no longer admitted, and so gets no resource back. */
    WITHDRAWS
  }

  private final Ledger ledger;
  private final Backoff backoff;
  private final ReconcileOptions options;
  private final StagePipeline.Observer observer;
  private final Mode mode;
  private final List<String> links;
  private final OwnerCheck ownerCheck = new OwnerCheck();
  private final Map<StepContext, Step> steps = new LinkedHashMap<>();
  private boolean changed;
  private boolean checkFailed;
  private @Nullable Progress failedWithdrawal;
  private @Nullable Progress unplannedWithdrawal;

  StageRunner(
      Ledger ledger,
      Backoff backoff,
      ReconcileOptions options,
      StagePipeline.Observer observer,
      Blueprint blueprint,
      Mode mode) {
    this.ledger = ledger;
    this.backoff = backoff;
    this.options = options;
    this.observer = observer;
    this.mode = mode;
    this.links = blueprint.stages().stream().filter(Stage::isLink).map(Stage::name).toList();
  }

  /** The steps that have been attempted so far. */
  Map<StepContext, Step> steps() {
    return steps;
  }

  /**
   * Whether this stage has been attempted, and its step {@linkplain Step#onlyRefuses only refuses}.
   */
  boolean onlyRefuses(Stage stage) {
    return steps.entrySet().stream()
        .anyMatch(it -> it.getKey().stage().equals(stage.name()) && it.getValue().onlyRefuses());
  }

  boolean hasChanged() {
    return changed;
  }

  boolean hasFailedCheck() {
    return checkFailed;
  }

  Optional<Progress> failedWithdrawal() {
    return Optional.ofNullable(failedWithdrawal);
  }

  Optional<Progress> unplannedWithdrawal() {
    return Optional.ofNullable(unplannedWithdrawal);
  }

  boolean isRepair(Stalled objection) {
    return (mode != Mode.ADVANCES || ledger.entry().inForce())
        && objection.reason() == Reason.AwaitingApproval;
  }

  /** Runs one stage as far as it can go without waiting. */
  Progress attempt(Stage stage, StepContext context, Outputs earlier) {
    backoff.enter(stage.name());
    try {
      var step = stage.step().apply(earlier);
      steps.put(context, step);
      Requests.make(context, step, false);
      var progress = step.obstacle().orElseGet(() -> run(step, context, earlier));
      Requests.make(context, step, progress instanceof Done);
      return progress;
    } catch (Failure failure) {
      if (ledger.entry().isProven(context.stage()) && !changed) {
        checkFailed = options.recheck();
      } else {
        record(context, null);
      }
      return failure.progress(backoff);
    }
  }

  private Progress run(Step step, StepContext context, Outputs earlier) {
    var fingerprint = step.fingerprint();
    var last =
        Optional.ofNullable(ledger.entry().stages().get(context.stage()))
            .filter(it -> it.fingerprint().equals(fingerprint) && !it.outputs().is(Outputs.RETRY));
    var wasPending = last.filter(it -> isPending(it.outputs())).isPresent();
    var recheck = options.recheck() && (changed || step.isCheckedForDrift());
    if (last.isPresent() && !recheck) {
      if (last.get().proven() && !wasPending) {
        return new Done(last.get().outputs());
      }
      var progress =
          prove(step, fingerprint, context, earlier, last.get().outputs().without(Outputs.PENDING));
      // Once the cloud has applied a pending change, plan again to remove what is no longer needed.
      if (!wasPending || !(progress instanceof Done done) || isPending(done.outputs())) {
        return progress;
      }
    }
    observer.planning(context.stage());
    var unchanged = last.filter(_ -> !wasPending);
    var routine = !changed && unchanged.filter(StageRecord::proven).isPresent();
    Outputs made;
    try (var plan = step.plan(routine ? context.asRoutine() : context)) {
      ownerCheck.planned(step);
      var repairs = new DriftRepairs(context);
      if (unchanged.isPresent() && repairs.isKnownFutile(plan.change())) {
        return prove(step, fingerprint, context, earlier, unchanged.get().outputs());
      }
      if (mode == Mode.WITHDRAWS && createsWhatIsNeeded(step, plan.change())) {
        return new Stalled(
            Reason.NamespaceNotAdmitted,
            "Its resource is missing, and the Account does not admit this namespace",
            "Ask the Account's owner.");
      }
      var guard = new Guard(context, fingerprint);
      var change = guard.identify(plan.change());
      var objection =
          change.isEmpty()
              ? Optional.<Stalled>empty()
              : guard.admit(change, options.approval(), observer);
      if (objection.isPresent()) {
        return hold(step, context, plan, objection.get(), unchanged.isPresent());
      }
      repairs.forget();
      // A change that needed an approval was requested by a person, so it is not reported as drift.
      var drifted = !change.isEmpty() && unchanged.isPresent() && !change.needsApproval();
      if (!change.isEmpty()) {
        ownerCheck.beforeWrite(steps);
        begin(context, change, drifted);
      }
      made = plan.apply();
      guard.finished();
      if (drifted) {
        var left = repairs.verify(step, change);
        left.ifPresent(it -> observer.unrepaired(context.stage(), it));
        made = made.plus(left.map(it -> DriftRepairs.note(context, it)).orElse(Outputs.NONE));
      }
    }
    return prove(step, fingerprint, context, earlier, made);
  }

  private static boolean createsWhatIsNeeded(Step step, Change change) {
    return change.actions().stream()
        .filter(it -> it.verb() == Action.Verb.CREATE || it.verb() == Action.Verb.RECREATE)
        .anyMatch(it -> step.needs(it.resource()));
  }

  private void begin(StepContext context, Change change, boolean drifted) {
    observer.intends(
        ledger, change, drifted ? StagePipeline.Cause.DRIFT : StagePipeline.Cause.PLAN);
    ledger.update(
        entry ->
            (mode != Mode.ADVANCES ? entry : entry.withoutEarlier())
                .unbound()
                .withStage(context.stage(), null));
    // A resource that is made again has none of its links, although it may have the same name.
    if (change.actions().stream()
        .anyMatch(it -> it.verb() == Action.Verb.REPLACE || it.verb() == Action.Verb.RECREATE)) {
      links.forEach(it -> ledger.update(entry -> entry.withStage(it, null)));
    }
    if (drifted) {
      observer.drifted(context.stage(), change);
    }
    observer.applying(context.stage(), change);
    changed = true;
  }

  /**
   * Handles a plan that needs approval. No part of a held spec edit is applied. But if the plan
   * repairs drift, the repairs that need no approval are applied now, because one of them may be
   * what keeps the data private.
   */
  private Progress hold(
      Step step, StepContext context, Plan plan, Stalled objection, boolean drifted) {
    if (drifted) {
      record(context, null);
    }
    var held =
        plan.change().actions().stream()
            .filter(Action::needsApproval)
            .map(Action::resource)
            .collect(toSet());
    var hasRest = plan.change().actions().stream().anyMatch(it -> !held.contains(it.resource()));
    if (!isRepair(objection) || !hasRest) {
      return objection;
    }
    try (var rest = plan.without(held).orElse(Plan.nothing(Outputs.NONE))) {
      if (rest.change().isEmpty() || rest.change().needsApproval()) {
        return objection;
      }
      begin(context, rest.change(), true);
      rest.apply();
    }
    // A plan's id depends on the state that it starts from, which has just changed. So plan again.
    var guard = new Guard(context, step.fingerprint());
    try (var again = step.plan(context)) {
      return guard
          .admit(guard.identify(again.change()), "", observer)
          .<Progress>map(it -> it)
          .orElseGet(() -> backoff.retry("The cloud has changed while a plan was held"));
    }
  }

  private static boolean isPending(Outputs outputs) {
    return outputs.text(Outputs.PENDING).isPresent();
  }

  private Progress prove(
      Step step, String fingerprint, StepContext context, Outputs earlier, Outputs made) {
    var progress = step.prove(context, earlier.plus(made));
    switch (progress) {
      case Done done -> {
        var outputs = made.plus(done.outputs());
        record(context, new StageRecord(fingerprint, outputs, true));
        return new Done(outputs);
      }
      case Progress.Waiting _ -> record(context, new StageRecord(fingerprint, made, false));
      case Stalled _ -> record(context, null);
    }
    return progress;
  }

  /**
   * A failure must not hide the stall, so it is only kept, and makes the next reconcile check
   * again.
   */
  void withdraw(Stage stage, StepContext context, Outputs known) {
    var isNeeded = false;
    try (var plan = stage.step().apply(known).planWithdrawal(context)) {
      isNeeded = !plan.change().isEmpty();
      if (isNeeded) {
        ownerCheck.beforeWrite(steps);
        begin(context, plan.change(), false);
        plan.apply();
      }
    } catch (Failure failure) {
      checkFailed = true;
      if (isNeeded && failedWithdrawal == null) {
        failedWithdrawal = failure.progress(backoff);
      } else if (!isNeeded && unplannedWithdrawal == null) {
        unplannedWithdrawal = failure.progress(backoff);
      }
    }
  }

  private void record(StepContext context, @Nullable StageRecord record) {
    ledger.update(entry -> entry.withStage(context.stage(), record));
  }
}
