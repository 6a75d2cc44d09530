package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.chandler.core.Entry.StageRecord;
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
 * Takes one object through its stages: plan, guard, apply, prove.
 *
 * <p>A pass goes as far as it can without waiting. The Ledger says where the next one starts, so a
 * pass may be cut short anywhere. A plan that fails or is held changes no stage's record.
 */
public final class Line {
  /** Hears of slow work before it starts. */
  public interface Observer {
    default void planning(String stage) {}

    /** The cloud no longer matches a stage that has not changed, and is about to be put right. */
    default void drifted(String stage, Change change) {}

    /** A repair has left this difference, which will not be repaired again. */
    default void unrepaired(String stage, Change change) {}

    default void applying(String stage, Change change) {}
  }

  private final Ledger ledger;
  private final Tools tools;
  private final Patience patience;
  private final Orders orders;
  private final Observer observer;
  private final OwnerCheck ownerCheck = new OwnerCheck();
  private boolean maintains;
  private boolean changed;
  private boolean checkFailed;
  private @Nullable Stalled heldRepair;

  public Line(Ledger ledger, Tools tools, Patience patience, Orders orders, Observer observer) {
    this.ledger = ledger;
    this.tools = tools;
    this.patience = patience;
    this.orders = orders;
    this.observer = observer;
  }

  /** Makes one pass. What the blueprint was made from, and what it saves, are written first. */
  public Progress advance(Blueprint blueprint, Entry.Basis basis) {
    ledger.update(entry -> entry.withSaved(blueprint.save()).withBasis(basis));
    return run(blueprint);
  }

  /**
   * Makes one pass with the blueprint that is in force, while a later one cannot be applied. The
   * Ledger's basis stays as it is.
   */
  public Progress maintain(Blueprint blueprint) {
    maintains = true;
    return run(blueprint);
  }

  /** Whether this pass has changed anything in the cloud. */
  public boolean hasChanged() {
    return changed;
  }

  /**
   * The repair that waits for approval, if one does. It stops no later stage, so the pass may be
   * done all the same.
   */
  public Optional<Stalled> heldRepair() {
    return Optional.ofNullable(heldRepair);
  }

  /** Whether a check for drift could not be made, so that the next pass must make it. */
  public boolean hasFailedCheck() {
    return checkFailed;
  }

  /**
   * Lets the pass go on if these actions need no approval, or have one. They are the pass's own,
   * and no step's.
   *
   * @throws Failure with the plan that is held
   */
  public void require(List<Action> actions) {
    var guard = new Guard(job(Entry.OBJECT), Json.digest(actions));
    guard
        .admit(identify(actions), orders.approval())
        .ifPresent(
            objection -> {
              throw Failure.of(objection);
            });
  }

  /** Such actions, under the id that an approval must name. */
  public Change identify(List<Action> actions) {
    return new Guard(job(Entry.OBJECT), "")
        .identify(new Change(Json.digest(List.of(ledger.address(), actions)), actions));
  }

  /** Tries what the Secret holds, and writes nothing. Empty if nothing is wrong with it. */
  public Optional<Progress> proveBinding(Blueprint blueprint, Outputs proven) {
    return steps(blueprint).entrySet().stream()
        .filter(it -> it.getValue().provesBinding())
        .map(
            it ->
                it.getValue()
                    .prove(
                        new Job(it.getKey().stage(), ledger.draft(), tools, patience, orders),
                        proven))
        .filter(it -> !(it instanceof Done))
        .findFirst();
  }

  /**
   * Destroys what the stages made, last first, and then the Ledger. Returns whether there was
   * anything.
   *
   * @throws Failure if it must wait, for an approval or for an effect
   */
  public boolean remove(Blueprint blueprint) {
    checkRemovable(blueprint);
    return new Teardown(ledger, orders, observer, () -> steps(blueprint)).run();
  }

  /**
   * Asks every step whether its removal would be refused.
   *
   * @throws Failure if one would
   */
  public void checkRemovable(Blueprint blueprint) {
    steps(blueprint).forEach((job, step) -> step.checkRemovable(job));
  }

  /** What a pass would do, stage by stage, under the ids that it would have. Writes nothing. */
  public List<Change> preview(Blueprint blueprint, BiFunction<Step, Job, Plan> planner) {
    var changes = new ArrayList<Change>();
    steps(blueprint)
        .forEach(
            (job, step) -> {
              try (var plan = planner.apply(step, job)) {
                var change = new Guard(job, step.fingerprint()).identify(plan.change());
                changes.add(new DriftRepairs(job).isKnownFutile(change) ? Change.NONE : change);
              }
            });
    return changes;
  }

  private SequencedMap<Job, Step> steps(Blueprint blueprint) {
    var steps = new LinkedHashMap<Job, Step>();
    blueprint.steps(ledger.entry()).forEach((stage, step) -> steps.put(job(stage.name()), step));
    return steps;
  }

  private Job job(String stage) {
    return new Job(stage, ledger, tools, patience, orders);
  }

  private Progress run(Blueprint blueprint) {
    var made = Outputs.NONE;
    var stages = blueprint.stages();
    var earlierSteps = new LinkedHashMap<Job, Step>();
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
      if (!(progress instanceof Done done)) {
        stopShort(stages.subList(i, stages.size()), progress);
        return earlier.text(Outputs.OTHERS_ADDITIONS).map(progress::withHint).orElse(progress);
      }
      made = made.plus(done.outputs());
    }
    var outputs = blueprint.known().plus(made);
    var proven = new Entry.Proven(outputs, blueprint.binding().apply(outputs).orElse(null));
    ledger.update(
        entry ->
            maintains ? entry.withProven(proven) : entry.withProven(proven).withBasisInForce());
    return new Done(outputs);
  }

  /** Later stages do not rest on a setting, as they do on an adoption or a replacement. */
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

  private Progress attempt(Stage stage, Outputs earlier, Map<Job, Step> steps) {
    var job = job(stage.name());
    patience.enter(stage.name());
    try {
      var step = stage.step().apply(earlier);
      steps.put(job, step);
      return run(step, job, earlier, steps);
    } catch (Failure failure) {
      if (ledger.entry().isProven(job.stage()) && !changed) {
        checkFailed = orders.recheck();
      } else {
        record(job, null);
      }
      return failure.progress(patience);
    }
  }

  private Progress run(Step step, Job job, Outputs earlier, Map<Job, Step> steps) {
    var fingerprint = step.fingerprint();
    var last =
        Optional.ofNullable(ledger.entry().stages().get(job.stage()))
            .filter(it -> it.fingerprint().equals(fingerprint));
    var wasPending = last.filter(it -> isPending(it.outputs())).isPresent();
    var recheck = orders.recheck() && (changed || step.isCheckedForDrift());
    if (last.isPresent() && !recheck) {
      if (last.get().proven() && !wasPending) {
        return new Done(last.get().outputs());
      }
      var progress =
          prove(step, fingerprint, job, earlier, last.get().outputs().without(Outputs.PENDING));
      // Once the cloud has made a pending change, what that has freed can be removed.
      if (!wasPending || !(progress instanceof Done done) || isPending(done.outputs())) {
        return progress;
      }
    }
    observer.planning(job.stage());
    var unchanged = last.filter(_ -> !wasPending);
    var routine = !changed && unchanged.filter(StageRecord::proven).isPresent();
    Outputs made;
    try (var plan = step.plan(routine ? job.asRoutine() : job)) {
      ownerCheck.planned(step);
      var repairs = new DriftRepairs(job);
      if (unchanged.isPresent() && repairs.isKnownFutile(plan.change())) {
        return prove(step, fingerprint, job, earlier, unchanged.get().outputs());
      }
      var guard = new Guard(job, fingerprint);
      var change = guard.identify(plan.change());
      var objection =
          change.isEmpty() ? Optional.<Stalled>empty() : guard.admit(change, orders.approval());
      if (objection.isPresent()) {
        return hold(step, job, plan, objection.get(), unchanged.isPresent());
      }
      repairs.forget();
      // What was asked for with an approval is no drift.
      var drifted = !change.isEmpty() && unchanged.isPresent() && !change.needsApproval();
      if (!change.isEmpty()) {
        ownerCheck.beforeWrite(steps);
        begin(job, change, drifted);
      }
      made = plan.apply();
      guard.finished();
      if (drifted) {
        var left = repairs.verify(step, change);
        left.ifPresent(it -> observer.unrepaired(job.stage(), it));
        made = made.plus(left.map(it -> DriftRepairs.note(job, it)).orElse(Outputs.NONE));
      }
    }
    return prove(step, fingerprint, job, earlier, made);
  }

  private void begin(Job job, Change change, boolean drifted) {
    ledger.update(
        entry -> (maintains ? entry : entry.withoutEarlier()).withStage(job.stage(), null));
    if (drifted) {
      observer.drifted(job.stage(), change);
    }
    observer.applying(job.stage(), change);
    changed = true;
  }

  /**
   * Nothing of a held edit is applied. But where it is drift that needs the approval, the other
   * repairs do not wait: one of them may be what keeps the data private.
   */
  private Progress hold(Step step, Job job, Plan plan, Stalled objection, boolean drifted) {
    if (drifted) {
      record(job, null);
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
      begin(job, rest.change(), true);
      rest.apply();
    }
    // A plan's id covers the state that it starts from.
    var guard = new Guard(job, step.fingerprint());
    try (var again = step.plan(job)) {
      return guard
          .admit(guard.identify(again.change()), "")
          .<Progress>map(it -> it)
          .orElseGet(() -> patience.retry("The cloud has changed while a plan was held"));
    }
  }

  private static boolean isPending(Outputs outputs) {
    return outputs.text(Outputs.PENDING).isPresent();
  }

  private Progress prove(Step step, String fingerprint, Job job, Outputs earlier, Outputs made) {
    var progress = step.prove(job, earlier.plus(made));
    switch (progress) {
      case Done done -> {
        var outputs = made.plus(done.outputs());
        record(job, new StageRecord(fingerprint, outputs, true));
        return new Done(outputs);
      }
      case Progress.Waiting _ -> record(job, new StageRecord(fingerprint, made, false));
      case Stalled _ -> record(job, null);
    }
    return progress;
  }

  /**
   * Later stages rest on the first of these, so their proofs no longer count if its own does not.
   */
  private void stopShort(List<Stage> rest, Progress progress) {
    if (!ledger.entry().isProven(rest.getFirst().name())) {
      rest.stream().skip(1).forEach(stage -> record(job(stage.name()), null));
    }
    if (progress instanceof Stalled stalled && stalled.reason() == Reason.Vanished) {
      ledger.update(Entry::unproven);
    }
  }

  private void record(Job job, @Nullable StageRecord record) {
    ledger.update(entry -> entry.withStage(job.stage(), record));
  }
}
