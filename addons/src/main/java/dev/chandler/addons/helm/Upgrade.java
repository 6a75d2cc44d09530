package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.Edit;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectDiff;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.addons.kubernetes.ObjectReview;
import dev.chandler.api.Addon;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.List;

/** Plans an install or an upgrade, by comparing the new manifest with the deployed one. */
final class Upgrade {
  private final Release release;
  private final ReleaseHistory history;
  private final StepContext context;
  private final Kube kube;
  private final Helm helm;
  private final ReleaseManifest inForce;
  private final ReleaseManifest possible;
  private final List<Action> actions = new ArrayList<>();

  /**
   * Whether the revision adopts existing objects. If so, it is never rolled back, because a
   * rollback would delete them.
   */
  private boolean takesOver;

  /**
   * Whether Helm's cleanup-on-fail is safe. It deletes every object that the upgrade has created.
   */
  private boolean mayCleanUp = true;

  Upgrade(Release release, ReleaseHistory history, StepContext context, Kube kube, Helm helm) {
    this.release = release;
    this.history = history;
    this.context = context;
    this.kube = kube;
    this.helm = helm;
    this.inForce = history.inForce();
    this.possible = new ReleaseRecord(context).strays().plus(history.possible());
  }

  Plan plan() {
    var rendering = RenderedChart.of(release, history, helm, kube);
    rendering.requireServed(release.chart(), kube);
    var objection = release.objection().apply(rendering.objects().objects());
    if (objection.isPresent()) {
      throw Failure.permanent(
          Reason.ChartRefused,
          objection.get(),
          "Make spec.serviceAccount and spec.valuePaths fit the chart.");
    }
    release.ignoreDrift().requireFieldsIn(rendering.objects());
    var transition = Transition.between(possible, rendering.objects(), release, kube);
    var hooks = rendering.hooks().around(command(history), release.flags());
    var crds = rendering.crdEdits(release, kube, !history.hasWorked());
    var leftovers =
        ObsoleteObjects.of(
            possible.without(rendering.objects()::has), rendering.crds(), release.place(), kube);
    actions.add(headline());
    actions.addAll(Edit.actions(crds));
    transition.pinned().objects().forEach(this::compare);
    actions.addAll(transition.losses());
    actions.addAll(hooks.actions(kube));
    actions.addAll(leftovers.actions(kube));
    // Charts render random certificates and passwords, so the plan's id must not depend on the
    // rendered field values.
    var grave =
        actions.stream()
            .filter(Action::needsApproval)
            .map(it -> it.verb() + it.resource())
            .toList();
    return Plan.of(
        Json.digest(List.of(release.inputs(), grave)),
        actions,
        () -> {
          Edit.make(crds);
          if (!rendering.isExact()) {
            throw Failure.inProgress("Waiting for the cluster to serve the chart's CRDs");
          }
          start(
              leftovers,
              new PostRenderer.Input(
                  release.place().namespace(),
                  transition.pins(),
                  release.edits(),
                  rendering.newlines()),
              hooks);
          throw Failure.inProgress(ReleaseStep.working(release, history));
        });
  }

  private Action headline() {
    var before = history.deployed().map(Revision::chart).orElse("");
    var after = release.chart().toString();
    return new Action(
        history.hasWorked() ? Action.Verb.UPDATE : Action.Verb.CREATE,
        release.toString(),
        false,
        before.equals(after)
            ? List.of()
            : List.of(new Action.Difference("chart", before, after, false)));
  }

  private void compare(ObjectNode wanted) {
    var id = ObjectId.of(wanted);
    var live = kube.get(id).orElse(null);
    var before = inForce.find(id);
    if (live == null) {
      mayCleanUp &= !DataLoss.holdsData(wanted) && !id.isCustom();
      actions.add(
          before.isPresent() || new ReleaseRecord(context).hadVolume(id)
              ? new Action(
                  Action.Verb.RECREATE,
                  id.toString(),
                  new DataLoss(kube).comesBackEmpty(before.orElse(wanted)),
                  List.of())
              : new Action(
                  Action.Verb.CREATE,
                  id.toString(),
                  false,
                  differences(id.blank(), id.isCrd() ? id.blank() : wanted),
                  ObjectReview.ofCreating(wanted)));
      return;
    }
    var isForeign = before.isEmpty() && !release.place().owns(live);

    if (isForeign) {
      var comesFromCrds =
          id.isCrd()
              && ReleaseId.of(live).isEmpty()
              && live.at("/metadata/labels").path(Addon.LABEL).asText().equals(release.owner());
      if (!comesFromCrds) {
        requireAdoptable(id, live);
      }
      takesOver = true;
      actions.add(
          new Action(
              comesFromCrds ? Action.Verb.UPDATE : Action.Verb.ADOPT,
              id.toString(),
              false,
              List.of()));
      return;
    }
    var was = before.or(() -> possible.find(id)).orElseGet(id::blank);
    var differences = differences(was, wanted);
    if (!differences.isEmpty()) {
      actions.add(
          new Action(
              Action.Verb.UPDATE,
              id.toString(),
              false,
              differences,
              ObjectReview.ofChanging(was, wanted)));
    }
  }

  private List<Action.Difference> differences(JsonNode before, JsonNode after) {
    return ObjectDiff.between(before, after, release.secrets()::isIn);
  }

  private void requireAdoptable(ObjectId id, JsonNode live) {
    if (context.adoption() != Adoption.ALLOWED) {
      throw Failure.permanent(
          Reason.NameTaken,
          "The chart has a "
              + id
              + ", which exists, and belongs to "
              + ReleaseId.of(live).map(it -> "release " + it).orElse("no release"),
          DataLoss.holdsData(live)
              ? "Leave it out with the chart's values, or take it over with spec.adopt."
              : "Delete it, or take it over with spec.adopt.");
    }
  }

  private String command(ReleaseHistory records) {
    return !records.exists() || (!records.hasWorked() && release.flags().replaces())
        ? "install"
        : "upgrade";
  }

  private void start(ObsoleteObjects leftovers, PostRenderer.Input changes, Hooks hooks) {
    helm.abandon(release.owner());
    var now = history.rereadUnchanged();
    now.prepare(leftovers::spares);
    leftovers.deleteAllBut(inForce, kube);
    // Helm also applies objects, so hand edits that make an apply invalid are undone first. If that
    // fails half-way, Helm must not run, since it would silently keep fields that it should remove.
    Edit.make(
        Repair.of(release, kube).edits(inForce, _ -> true).planned().stream()
            .filter(it -> it.overwrites() && !it.needsApproval())
            .toList());
    var afresh = command(now).equals("install");
    var rollsBack = release.flags().rollsBack() && now.hasWorked() && !takesOver;
    if (afresh && now.exists()) {
      now.dropAllButLatest();
    }
    var flags =
        new ArrayList<>(afresh ? release.flags().install() : release.flags().upgrade(mayCleanUp));
    flags.add("--take-ownership=" + takesOver);
    flags.add(
        "--labels=%s=%s,%s=%s.%d,%s=%s,%s=%s"
            .formatted(
                Addon.LABEL,
                release.owner(),
                Revision.INPUTS,
                release.inputs(),
                now.nextNumber(),
                Revision.ATTEMPT,
                release.attempt(),
                Revision.ROLLS_BACK,
                rollsBack ? now.nextNumber() : "no"));
    helm.start(command(now), release, flags, changes, release.flags().deadline(hooks));
  }
}
