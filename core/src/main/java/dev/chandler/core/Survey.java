package dev.chandler.core;

import dev.chandler.core.Progress.Done;
import dev.chandler.core.Progress.Stalled;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks at an object's resources as they are, for {@code spec.drift: Report}. It plans each stage
 * and runs its proof, but never applies a plan, not even an empty one. It works on a draft of the
 * Ledger, so it writes nothing anywhere.
 */
public final class Survey {
  /** How far a survey goes. */
  public enum Depth {
    /** It only plans. */
    PLANS,
    /** It also proves a resource that is the object's own. */
    PROVES_OWN,
    /** It also proves a resource that is not, since a person has approved of binding that. */
    PROVES_ANY
  }

  /**
   * What a survey has seen.
   *
   * @param progress done, with the outputs that were read from the cloud, if every stage but the
   *     links has passed
   * @param binds whether the main resource is not the object's own, and could be adopted
   */
  public record Result(
      Progress progress,
      Differences differences,
      boolean binds,
      Optional<Progress> unfinishedLink) {}

  private final Ledger draft;
  private final NameRegistry names;
  private final Backoff backoff;
  private final Adoption adoption;
  private final Depth depth;
  private final boolean routine;

  private final List<Action> actions = new ArrayList<>();
  private boolean binds;
  private @Nullable Progress unfinishedLink;

  /**
   * Prepares one survey.
   *
   * @param routine whether it only repeats an earlier one, and so should not delay other work
   */
  public Survey(
      Ledger ledger,
      NameRegistry names,
      Backoff backoff,
      Adoption adoption,
      Depth depth,
      boolean routine) {
    this.draft = ledger.draft();
    this.names = names;
    this.backoff = backoff;
    this.adoption = adoption;
    this.depth = depth;
    this.routine = routine;
  }

  public Result run(Blueprint blueprint) {
    var found = Outputs.NONE;
    for (var stage : blueprint.stages()) {
      var progress = attempt(stage, blueprint.known().plus(found));
      if (progress instanceof Done done) {
        found = found.plus(done.outputs());
      } else if (!stage.isLink()) {
        return result(progress);
      } else if (unfinishedLink == null) {
        unfinishedLink = progress;
      }
    }
    return result(new Done(found));
  }

  private Result result(Progress progress) {
    return new Result(
        progress, Differences.in(actions), binds, Optional.ofNullable(unfinishedLink));
  }

  private Progress attempt(Stage stage, Outputs earlier) {
    backoff.enter(stage.name());
    var options = new ReconcileOptions(true, "", adoption);
    var context = new StepContext(stage.name(), draft, names, backoff, options, routine);
    try {
      var step = stage.step().apply(earlier);
      Outputs read;
      Change change;
      try (var plan = step.plan(context)) {
        change =
            new DriftRepairs(context).isKnownFutile(plan.change()) ? Change.NONE : plan.change();
        if (!stage.isLink()) {
          change.actions().forEach(it -> note(it, step.needs(it.resource())));
        }
        actions.addAll(change.actions());
        actions.addAll(step.missingElsewhere());
        if (step instanceof ProofStep) {
          plan.check();
        }
        if (depth == Depth.PLANS || (binds && depth == Depth.PROVES_OWN)) {
          var last = draft.entry().stages().get(stage.name());
          return new Done(last == null ? Outputs.NONE : last.outputs());
        }
        read = plan.asFound().withoutRemarks();
      }
      var proof =
          canBeProven(stage, step, change)
              ? prove(stage, step, context, earlier.plus(read))
              : new Done(Outputs.NONE);
      return proof instanceof Done done ? new Done(read.plus(done.outputs())) : proof;
    } catch (Failure failure) {
      return failure.progress(backoff);
    }
  }

  /**
   * Notes whether a plan's action adopts a resource, and fails if it would create one that the
   * Secret needs. What an edit only adds to resources that work is a difference like any other.
   */
  private void note(Action action, boolean isNeeded) {
    var entry = draft.entry();
    binds |= action.verb() == Action.Verb.ADOPT && (isNeeded || !entry.served());
    // Only an object's own state tells a resource that is new from one that has gone.
    var hasState = entry.served() && entry.proven() != null && !entry.isBound();
    if (isNeeded
        && (action.verb() == Action.Verb.RECREATE
            || (action.verb() == Action.Verb.CREATE && !hasState))) {
      throw Failure.permanent(
          entry.served() || entry.proven() != null ? Reason.Vanished : Reason.Unusable,
          action.resource() + " does not exist, and spec.drift: Report creates nothing",
          "Create it with the tool that manages it, or set spec.drift to Repair.");
    }
  }

  /**
   * A proof tests what its step has applied. So it says nothing while the step's change or its
   * requests have not been made. Only the proof of a main resource reads whatever is there.
   */
  private boolean canBeProven(Stage stage, Step step, Change change) {
    if (step instanceof ProofStep) {
      return new Requests(draft.entry()).includeAll(step.requests());
    }
    return change.isEmpty() || (step.seesOwner() && !stage.isLink());
  }

  /** Nothing has been applied, so there is no change whose effect is worth waiting for. */
  private Progress prove(Stage stage, Step step, StepContext context, Outputs outputs) {
    Progress progress;
    try {
      progress = step.prove(context, outputs);
    } catch (Failure failure) {
      progress = failure.progress(backoff);
    }
    if (progress instanceof Progress.Waiting waiting
        && waiting.reason() == Reason.WaitingForCloud
        && (waiting.deadline() != null || stage.isLink())) {
      backoff.reset();
      return new Stalled(
          Reason.Unusable,
          "It does not work as it is, and spec.drift: Report changes nothing: " + waiting.what(),
          "See status.differences. Mend it with the tool that manages it, and run chandler reconcile; or set spec.drift to Repair.");
    }
    return progress;
  }
}
