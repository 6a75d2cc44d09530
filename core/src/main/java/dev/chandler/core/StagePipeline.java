package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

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
 * run may be interrupted at any point.
 */
public final class StagePipeline {
  /** Why an {@link Observer} is told of a change. */
  public enum Cause {
    /** The change's approval is about to be spent. */
    APPROVAL,
    /** The change is about to repair drift. */
    DRIFT,
    /** Any other change is about to be applied. */
    PLAN
  }

  /** Receives progress reports, such as before slow work starts. */
  public interface Observer {
    default void planning(String stage) {}

    /**
     * Called before the Ledger or the cloud has any trace of the change. What an observer stores
     * now is therefore never lost in a crash.
     */
    default void intends(Ledger ledger, Change change, Cause cause) {}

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
  private StageRunner.Mode mode = StageRunner.Mode.ADVANCES;
  private @Nullable StageRunner runner;
  private @Nullable Stalled heldRepair;
  private @Nullable Progress unfinishedLink;
  private @Nullable Progress unfinishedWork;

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
  public Progress maintain(Blueprint blueprint, boolean isAdmitted) {
    mode = isAdmitted ? StageRunner.Mode.MAINTAINS : StageRunner.Mode.WITHDRAWS;
    ledger.save(blueprint.save());
    return run(blueprint);
  }

  /** Whether this run has changed anything in the cloud. */
  public boolean hasChanged() {
    return runner != null && runner.hasChanged();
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

  /**
   * Why the first {@linkplain Step#planWithdrawal withdrawal} behind a stall failed, if one did.
   */
  public Optional<Progress> failedWithdrawal() {
    return runner == null ? Optional.empty() : runner.failedWithdrawal();
  }

  /** Why the first such withdrawal could not be planned, so that it may or may not be needed. */
  public Optional<Progress> unplannedWithdrawal() {
    return runner == null ? Optional.empty() : runner.unplannedWithdrawal();
  }

  /**
   * What has kept maintenance from finishing a stage: what stopped the run, or else a held repair
   * or a link. A refusal that leaves nothing unapplied does not count.
   */
  public Optional<Progress> unfinishedWork() {
    return Optional.ofNullable(unfinishedWork);
  }

  /** Whether a drift check failed to run, so that the next reconcile must repeat it. */
  public boolean hasFailedCheck() {
    return runner != null && runner.hasFailedCheck();
  }

  /**
   * Returns normally if these actions need no approval, or have been approved. The actions belong
   * to the object as a whole, and not to any step.
   *
   * @throws Failure with the held plan, otherwise
   */
  public void require(List<Action> actions) {
    require(actions, Json.digest(actions));
  }

  /**
   * The same, for actions that become fewer as they are carried out.
   *
   * @param purpose an approval covers what is left of the actions for as long as this is the same
   */
  public void require(List<Action> actions, String purpose) {
    var guard = new Guard(context(LedgerEntry.OBJECT), purpose);
    guard
        .admit(identify(actions), options.approval(), observer)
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
    return remove(blueprint, () -> {});
  }

  /** The same, with work to do first if the Guard lets the removal go ahead. */
  public boolean remove(Blueprint blueprint, Runnable onceAdmitted) {
    checkRemovable(blueprint);
    return new Teardown(ledger, options, observer, () -> steps(blueprint)).run(onceAdmitted);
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

  /** Frees the object's names and removes its Ledger, and destroys nothing. */
  public void drop() {
    ledger
        .entry()
        .stagesWithStoredValues()
        .forEach(it -> new NameClaims(context(it)).release(_ -> true));
    ledger.clear();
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
    var each = new StageRunner(ledger, backoff, options, observer, blueprint, mode);
    runner = each;
    for (int i = 0; i < stages.size(); i++) {
      var earlier = blueprint.known().plus(made);
      var progress = each.attempt(stages.get(i), context(stages.get(i).name()), earlier);
      var last = ledger.entry().proven();
      var leavesWork =
          maintains()
              && !(progress instanceof Done)
              && !endsInRefusal(blueprint, stages.get(i), each);
      if (leavesWork && unfinishedWork == null) {
        unfinishedWork = progress;
      }
      if (progress instanceof Stalled stalled
          && each.isRepair(stalled)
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
          rest.forEach(it -> each.withdraw(it, context(it.name()), last.outputs().plus(earlier)));
        }
        stopShort(rest, progress);
        var result =
            earlier.text(Outputs.OTHERS_ADDITIONS).map(progress::withHint).orElse(progress);
        unfinishedWork = leavesWork ? result : unfinishedWork;
        return result;
      }
      made = made.plus(done.outputs());
    }
    return finish(blueprint, made, each.steps());
  }

  /** Whether this stage only refuses, and holds up nothing but proofs. */
  private boolean endsInRefusal(Blueprint blueprint, Stage stage, StageRunner attempted) {
    return attempted.onlyRefuses(stage)
        && (stage.isLink()
            || blueprint.steps(ledger.entry()).entrySet().stream()
                .dropWhile(it -> !it.getKey().equals(stage))
                .allMatch(it -> it.getValue() instanceof ProofStep));
  }

  private boolean maintains() {
    return mode != StageRunner.Mode.ADVANCES;
  }

  private static boolean isStandby(Progress progress) {
    return progress instanceof Progress.Waiting waiting && waiting.reason() == Reason.Standby;
  }

  /** Records that the run has reached its end. */
  private Progress finish(Blueprint blueprint, Outputs made, Map<StepContext, Step> steps) {
    // During maintenance, a later spec may be waiting for the answer to a request of its own.
    if (!maintains() || ledger.entry().earlier() == null) {
      Requests.trim(ledger, steps);
      // A stage that is needed again later must run again, even with the same fingerprint.
      var names = blueprint.stages().stream().map(Stage::name).toList();
      ledger.entry().stages().keySet().stream()
          .filter(it -> !names.contains(it))
          .forEach(this::forget);
    }
    var all = blueprint.known().plus(made);
    var outputs = unfinishedLink == null && !all.is(Outputs.RETRY) ? all : all.without(Answer.SEEN);
    var proven = new LedgerEntry.Proven(outputs, blueprint.binding().apply(outputs).orElse(null));
    ledger.update(
        entry ->
            maintains() ? entry.withProven(proven) : entry.withProven(proven).withBasisInForce());
    return new Done(outputs);
  }

  /**
   * Whether nothing else would withdraw access during this stall. While an earlier basis is in
   * force, maintenance does that, by running the pipeline on it.
   */
  private boolean blocksWithdrawals(Progress progress) {
    return progress instanceof Stalled stalled
        && stalled.reason() != Reason.Standby
        && (maintains() || ledger.entry().basisInForce().isEmpty());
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

  /**
   * Records that the run stopped at the first of these stages. The later stages depend on that
   * stage, so their proofs are dropped unless it is still proven.
   */
  private void stopShort(List<Stage> rest, Progress progress) {
    if (!ledger.entry().isProven(rest.getFirst().name())) {
      rest.stream().skip(1).forEach(stage -> forget(stage.name()));
    }
    if (progress instanceof Stalled stalled && stalled.reason() == Reason.Vanished) {
      ledger.update(LedgerEntry::unproven);
    }
  }

  private void forget(String stage) {
    ledger.update(entry -> entry.withStage(stage, null));
  }
}
