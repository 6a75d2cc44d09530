package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.chandler.core.LedgerEntry.StageRecord;
import dev.chandler.core.Progress.Done;
import dev.chandler.core.Progress.Stalled;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one object through its stages. Each stage is planned, checked by the Guard, applied and
 * proven.
 *
 * <p>A run goes as far as it can without waiting. The Ledger says where the next run starts, so a
 * run may be interrupted at any point. A proven stage stays proven if an edit of its spec is held,
 * or if its plan fails before the run has changed anything.
 */
public final class StagePipeline {
  /** Receives progress reports, such as before slow work starts. */
  public interface Observer {
    default void planning(String stage) {}

    /**
     * Called before drift is repaired: the stage has not changed, but the cloud no longer matches
     * it.
     */
    default void drifted(String stage, Change change) {}

    /** Called when a repair has left this difference. The repair will not be repeated. */
    default void unrepaired(String stage, Change change) {}

    default void applying(String stage, Change change) {}
  }

  private final Ledger ledger;
  private final NameRegistry names;
  private final Backoff backoff;
  private final ReconcileOptions options;
  private final Observer observer;
  private final OwnerCheck ownerCheck = new OwnerCheck();
  private List<String> links = List.of();
  private boolean maintains;
  private boolean changed;
  private boolean checkFailed;
  private @Nullable Stalled heldRepair;
  private @Nullable Progress unfinishedLink;

  public StagePipeline(
      Ledger ledger,
      NameRegistry names,
      Backoff backoff,
      ReconcileOptions options,
      Observer observer) {
    this.ledger = ledger;
    this.names = names;
    this.backoff = backoff;
    this.options = options;
    this.observer = observer;
  }

  /**
   * Runs the stages once. The blueprint's basis and saved values are written to the Ledger first.
   */
  public Progress advance(Blueprint blueprint, LedgerEntry.Basis basis) {
    ledger.update(entry -> entry.withSaved(blueprint.save()).withBasis(basis));
    return run(blueprint);
  }

  /**
   * Runs the stages of the last applied blueprint once, while a later spec cannot be applied. The
   * Ledger's basis is not changed.
   */
  public Progress maintain(Blueprint blueprint) {
    maintains = true;
    ledger.save(blueprint.save());
    return run(blueprint);
  }

  /** Whether this run has changed anything in the cloud. */
  public boolean hasChanged() {
    return changed;
  }

  /**
   * The drift repair that is waiting for approval, if there is one. It does not block later stages,
   * so the run may still end as done.
   */
  public Optional<Stalled> heldRepair() {
    return Optional.ofNullable(heldRepair);
  }

  /** What the first {@linkplain Stage#link link} that did not finish is waiting for, if any. */
  public Optional<Progress> unfinishedLink() {
    return Optional.ofNullable(unfinishedLink);
  }

  /** Whether a drift check failed to run, so that the next reconcile must repeat it. */
  public boolean hasFailedCheck() {
    return checkFailed;
  }

  /**
   * Returns normally if these actions need no approval, or have been approved. The actions belong
   * to the object as a whole, and not to any step.
   *
   * @throws Failure with the held plan, otherwise
   */
  public void require(List<Action> actions) {
    var guard = new Guard(context(LedgerEntry.OBJECT), Json.digest(actions));
    guard
        .admit(identify(actions), options.approval())
        .ifPresent(
            objection -> {
              throw Failure.of(objection);
            });
  }

  /** Makes a change of actions that belong to no step, with the id that an approval must name. */
  public Change identify(List<Action> actions) {
    return new Guard(context(LedgerEntry.OBJECT), "")
        .identify(new Change(Json.digest(List.of(ledger.address(), actions)), actions));
  }

  /** Checks that the content of the Secret works, and writes nothing. Returns empty if it works. */
  public Optional<Progress> proveBinding(Blueprint blueprint, Outputs proven) {
    return steps(blueprint).entrySet().stream()
        .filter(it -> it.getValue().provesBinding())
        .map(
            it ->
                it.getValue()
                    .prove(
                        new StepContext(
                            it.getKey().stage(), ledger.draft(), names, backoff, options),
                        proven))
        .filter(it -> !(it instanceof Done))
        .findFirst();
  }

  /**
   * Destroys what the stages created, last stage first, and then removes the Ledger. Returns
   * whether anything was destroyed.
   *
   * @throws Failure if the removal must wait, for an approval or for a change to take effect
   */
  public boolean remove(Blueprint blueprint) {
    checkRemovable(blueprint);
    return new Teardown(ledger, options, observer, () -> steps(blueprint)).run();
  }

  /**
   * Asks every step whether its removal would be refused.
   *
   * @throws Failure if one would
   */
  public void checkRemovable(Blueprint blueprint) {
    steps(blueprint).forEach((context, step) -> step.checkRemovable(context));
  }

  /**
   * The change that a run would make in each stage, with the ids that an approval must name. Writes
   * nothing.
   */
  public List<Change> preview(Blueprint blueprint, BiFunction<Step, StepContext, Plan> planner) {
    var changes = new ArrayList<Change>();
    steps(blueprint)
        .forEach(
            (context, step) -> {
              try (var plan = planner.apply(step, context)) {
                var change = new Guard(context, step.fingerprint()).identify(plan.change());
                changes.add(new DriftRepairs(context).isKnownFutile(change) ? Change.NONE : change);
              }
            });
    return changes;
  }

  /** How a run would change what the object asks of others. Writes nothing. */
  public Change previewRequests(Blueprint blueprint) {
    return identify(new Requests(ledger.entry()).changesTo(requestsOf(steps(blueprint))));
  }

  private static List<Request> requestsOf(Map<StepContext, Step> steps) {
    return steps.values().stream().flatMap(it -> it.requests().stream()).toList();
  }

  private SequencedMap<StepContext, Step> steps(Blueprint blueprint) {
    var steps = new LinkedHashMap<StepContext, Step>();
    blueprint
        .steps(ledger.entry())
        .forEach((stage, step) -> steps.put(context(stage.name()), step));
    return steps;
  }

  private StepContext context(String stage) {
    return new StepContext(stage, ledger, names, backoff, options);
  }

  private Progress run(Blueprint blueprint) {
    var made = Outputs.NONE;
    var stages = blueprint.stages();
    links = stages.stream().filter(Stage::isLink).map(Stage::name).toList();
    var earlierSteps = new LinkedHashMap<StepContext, Step>();
    for (int i = 0; i < stages.size(); i++) {
      var earlier = blueprint.known().plus(made);
      var progress = attempt(stages.get(i), earlier, earlierSteps);
      var last = ledger.entry().proven();
      if (progress instanceof Stalled stalled
          && isRepair(stalled)
          && isOfSettings(stalled)
          && last != null) {
        heldRepair = requireNonNullElse(heldRepair, stalled);
        made = last.outputs().plus(made);
        continue;
      }
      if (stages.get(i).isLink() && !(progress instanceof Done) && !isStandby(progress)) {
        unfinishedLink = requireNonNullElse(unfinishedLink, progress);
        continue;
      }
      if (!(progress instanceof Done done)) {
        var rest = stages.subList(i, stages.size());
        if (last != null && blocksWithdrawals(progress)) {
          rest.forEach(it -> withdraw(it, last.outputs().plus(earlier), earlierSteps));
        }
        stopShort(rest, progress);
        return earlier.text(Outputs.OTHERS_ADDITIONS).map(progress::withHint).orElse(progress);
      }
      made = made.plus(done.outputs());
    }
    return finish(blueprint, made, earlierSteps);
  }

  private static boolean isStandby(Progress progress) {
    return progress instanceof Progress.Waiting waiting && waiting.reason() == Reason.Standby;
  }

  /** Records that the run has reached its end. */
  private Progress finish(Blueprint blueprint, Outputs made, Map<StepContext, Step> steps) {
    // During maintenance, a later spec may be waiting for the answer to a request of its own.
    if (!maintains || ledger.entry().earlier() == null) {
      Requests.trim(ledger, steps);
    }
    var all = blueprint.known().plus(made);
    var outputs = unfinishedLink == null && !all.is(Outputs.RETRY) ? all : all.without(Answer.SEEN);
    var proven = new LedgerEntry.Proven(outputs, blueprint.binding().apply(outputs).orElse(null));
    ledger.update(
        entry ->
            maintains ? entry.withProven(proven) : entry.withProven(proven).withBasisInForce());
    return new Done(outputs);
  }

  /**
   * Whether nothing else would withdraw access during this stall. While an earlier basis is in
   * force, maintenance does that, by running the pipeline on it.
   */
  private boolean blocksWithdrawals(Progress progress) {
    return progress instanceof Stalled stalled
        && stalled.reason() != Reason.Standby
        && (maintains || ledger.entry().basisInForce().isEmpty());
  }

  /** A failure must not hide the stall, so it only asks the next reconcile to check again. */
  private void withdraw(Stage stage, Outputs known, Map<StepContext, Step> steps) {
    var context = context(stage.name());
    try (var plan = stage.step().apply(known).planWithdrawal(context)) {
      if (!plan.change().isEmpty()) {
        ownerCheck.beforeWrite(steps);
        begin(context, plan.change(), false);
        plan.apply();
      }
    } catch (Failure _) {
      checkFailed = true;
    }
  }

  /**
   * Whether the held actions only change settings. Later stages do not depend on a setting, but
   * they do depend on an adoption or a replacement.
   */
  private static boolean isOfSettings(Stalled objection) {
    return Stream.ofNullable(objection.held())
        .flatMap(it -> it.actions().stream())
        .filter(Action::needsApproval)
        .allMatch(
            it ->
                Set.of(Action.Verb.CREATE, Action.Verb.UPDATE, Action.Verb.OVERWRITE)
                    .contains(it.verb()));
  }

  private boolean isRepair(Stalled objection) {
    return (maintains || ledger.entry().inForce()) && objection.reason() == Reason.AwaitingApproval;
  }

  private Progress attempt(Stage stage, Outputs earlier, Map<StepContext, Step> steps) {
    var context = context(stage.name());
    backoff.enter(stage.name());
    try {
      var step = stage.step().apply(earlier);
      steps.put(context, step);
      Requests.make(context, step, false);
      var progress = step.obstacle().orElseGet(() -> run(step, context, earlier, steps));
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

  private Progress run(
      Step step, StepContext context, Outputs earlier, Map<StepContext, Step> steps) {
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
      var guard = new Guard(context, fingerprint);
      var change = guard.identify(plan.change());
      var objection =
          change.isEmpty() ? Optional.<Stalled>empty() : guard.admit(change, options.approval());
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

  private void begin(StepContext context, Change change, boolean drifted) {
    ledger.update(
        entry -> (maintains ? entry : entry.withoutEarlier()).withStage(context.stage(), null));
    // A resource that is made again has none of its links, although it may have the same name.
    if (change.actions().stream()
        .anyMatch(it -> it.verb() == Action.Verb.REPLACE || it.verb() == Action.Verb.RECREATE)) {
      links.stream().forEach(it -> record(context(it), null));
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
          .admit(guard.identify(again.change()), "")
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
   * Records that the run stopped at the first of these stages. The later stages depend on that
   * stage, so their proofs are dropped unless it is still proven.
   */
  private void stopShort(List<Stage> rest, Progress progress) {
    if (!ledger.entry().isProven(rest.getFirst().name())) {
      rest.stream().skip(1).forEach(stage -> record(context(stage.name()), null));
    }
    if (progress instanceof Stalled stalled && stalled.reason() == Reason.Vanished) {
      ledger.update(LedgerEntry::unproven);
    }
  }

  private void record(StepContext context, @Nullable StageRecord record) {
    ledger.update(entry -> entry.withStage(context.stage(), record));
  }
}
