package dev.chandler.addons.helm;

import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rollback from a failed upgrade to the deployed revision. Helm's own rollback-on-failure
 * deletes whatever the upgrade created, so Chandler first checks for data loss, and then runs the
 * rollback as a separate command.
 */
final class Rollback {
  private final Release release;
  private final ReleaseHistory history;
  private final StepContext context;
  private final Kube kube;
  private final Helm helm;
  private final Revision target;
  private final Hooks hooks;
  private final Transition transition;

  private Rollback(
      Release release,
      ReleaseHistory history,
      StepContext context,
      Kube kube,
      Helm helm,
      Revision target) {
    this.release = release;
    this.history = history;
    this.context = context;
    this.kube = kube;
    this.helm = helm;
    this.target = target;
    this.hooks = target.hooks(kube, release.place()).around("rollback", release.flags());
    this.transition = Transition.between(history.possible(), history.inForce(), release, kube);
  }

  /**
   * Returns the rollback if the latest revision has failed and was marked to be rolled back on
   * failure.
   */
  static Optional<Rollback> due(
      Release release, ReleaseHistory history, StepContext context, Kube kube, Helm helm) {
    return history
        .latest()
        .filter(Revision::awaitsRollback)
        .flatMap(_ -> history.deployed())
        .map(it -> new Rollback(release, history, context, kube, helm, it));
  }

  /** Returns the data losses that the rollback cannot avoid. If there are any, it must not run. */
  List<Action> losses() {
    return Stream.concat(transition.losses().stream(), hooks.actions(kube).stream())
        .filter(Action::needsApproval)
        .toList();
  }

  /**
   * Plans the rollback. Objects that the upgrade created and that may hold data are kept, until a
   * later upgrade or uninstall is approved.
   */
  Plan plan() {
    var made =
        ObsoleteObjects.of(
            history.possible().without(history.inForce()::has),
            ReleaseManifest.EMPTY,
            release.place(),
            kube);
    var losses = new DataLoss(kube);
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
          new ReleaseRecord(context).addStrays(strays);
          history.rereadUnchanged().prepare(leftovers::spares);
          if (!transition.pins().isEmpty()) {
            history
                .rereadUnchanged()
                .deployed()
                .orElseThrow()
                .rewrite(kube, transition.pinned().without(it -> !kube.serves(it)).text());
          }
          helm.rollBack(release, failed, target, release.flags().deadline(hooks));
          throw Failure.inProgress(ReleaseStep.ROLLING_BACK);
        });
  }
}
