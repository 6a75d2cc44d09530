package dev.chandler.kinds.helm;

import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Plan;
import dev.chandler.kinds.kubernetes.Kube;
import dev.chandler.kinds.kubernetes.Losses;
import dev.chandler.kinds.kubernetes.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The return from a failed upgrade to the revision in force. Helm's own rollback-on-failure deletes
 * whatever the upgrade made, so Chandler runs it as a command of its own, once it has looked.
 */
final class Rollback {
  private final Release release;
  private final History history;
  private final Job job;
  private final Kube kube;
  private final Revision target;
  private final Hooks hooks;
  private final Transition transition;

  private Rollback(Release release, History history, Job job, Kube kube, Revision target) {
    this.release = release;
    this.history = history;
    this.job = job;
    this.kube = kube;
    this.target = target;
    this.hooks = target.hooks(kube, release.place()).around("rollback", release.flags());
    this.transition = Transition.between(history.possible(), history.inForce(), release, kube);
  }

  /** Empty unless the latest revision has failed, and was to be rolled back if it did. */
  static Optional<Rollback> due(Release release, History history, Job job, Kube kube) {
    return history
        .latest()
        .filter(Revision::awaitsRollback)
        .flatMap(_ -> history.deployed())
        .map(it -> new Rollback(release, history, job, kube, it));
  }

  /** The data that it could not spare. It must not run if there is any. */
  List<Action> losses() {
    return Stream.concat(transition.losses().stream(), hooks.actions(kube).stream())
        .filter(Action::needsApproval)
        .toList();
  }

  /**
   * What the upgrade made and may hold data stays, until a later upgrade or uninstall is approved.
   */
  Plan plan() {
    var made =
        Leftovers.of(
            history.possible().without(history.inForce()::has),
            Manifest.EMPTY,
            release.place(),
            kube);
    var losses = new Losses(kube);
    var strays = made.live().stream().filter(losses::ofDeleting).map(ObjectId::of).toList();
    var leftovers = made.sparing(strays);
    var failed = history.latest().orElseThrow();
    var actions = new ArrayList<Action>();
    actions.add(
        new Action(
            Action.Verb.UPDATE,
            release.toString(),
            false,
            List.of(
                new Action.Difference(
                    "revision",
                    Integer.toString(failed.number()),
                    Integer.toString(target.number()),
                    false))));
    actions.addAll(leftovers.actions(kube));
    return Plan.of(
        actions,
        () -> {
          new Notes(job).addStrays(strays);
          history.rereadUnchanged().prepare(leftovers::spares);
          if (!transition.pins().isEmpty()) {
            history
                .rereadUnchanged()
                .deployed()
                .orElseThrow()
                .rewrite(kube, transition.pinned().without(it -> !kube.serves(it)).text());
          }
          job.tools()
              .get(Helm.class)
              .rollBack(release, failed, target, release.flags().deadline(hooks));
          throw Failure.underWay(ReleaseStep.ROLLING_BACK);
        });
  }
}
