package dev.chandler.kinds.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Addon;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.kinds.kubernetes.Differences;
import dev.chandler.kinds.kubernetes.Edit;
import dev.chandler.kinds.kubernetes.Kube;
import dev.chandler.kinds.kubernetes.Losses;
import dev.chandler.kinds.kubernetes.ObjectId;
import java.util.ArrayList;
import java.util.List;

/** The plan of a new revision, which may be the first: its manifest against that in force. */
final class Upgrade {
  private final Release release;
  private final History history;
  private final Job job;
  private final Kube kube;
  private final Helm helm;
  private final Manifest inForce;
  private final Manifest possible;
  private final List<Action> actions = new ArrayList<>();

  /** Then it is not rolled back, which would delete what it has taken over. */
  private boolean takesOver;

  /** Helm's cleanup deletes all that the upgrade has created. */
  private boolean mayCleanUp = true;

  Upgrade(Release release, History history, Job job, Kube kube) {
    this.release = release;
    this.history = history;
    this.job = job;
    this.kube = kube;
    this.helm = job.tools().get(Helm.class);
    this.inForce = history.inForce();
    this.possible = new Notes(job).strays().plus(history.possible());
  }

  Plan plan() {
    var rendering = Rendering.of(release, history, helm, kube);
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
        Leftovers.of(
            possible.without(rendering.objects()::has), rendering.crds(), release.place(), kube);
    actions.add(headline());
    actions.addAll(Edit.actions(crds));
    transition.pinned().objects().forEach(this::compare);
    actions.addAll(transition.losses());
    actions.addAll(hooks.actions(kube));
    actions.addAll(leftovers.actions(kube));
    // Charts render certificates and passwords at random, so the id cannot rest on the values.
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
            throw Failure.underWay("Waiting for the cluster to serve the chart's CRDs");
          }
          start(leftovers, transition.pins(), hooks);
          throw Failure.underWay(ReleaseStep.working(release, history));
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
      mayCleanUp &= !Losses.holdsData(wanted) && !id.isCustom();
      actions.add(
          before.isPresent() || new Notes(job).hadVolume(id)
              ? new Action(
                  Action.Verb.RECREATE,
                  id.toString(),
                  new Losses(kube).comesBackEmpty(before.orElse(wanted)),
                  List.of())
              : new Action(
                  Action.Verb.CREATE,
                  id.toString(),
                  false,
                  differences(id.blank(), id.isCrd() ? id.blank() : wanted)));
      return;
    }
    var isForeign = before.isEmpty() && !release.place().owns(live);

    if (isForeign) {
      var comesFromCrds =
          id.isCrd()
              && Place.of(live).isEmpty()
              && live.at("/metadata/labels").path(Addon.LABEL).asText().equals(release.owner());
      if (!comesFromCrds) {
        requireLeave(id, live);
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
    var differences = differences(before.or(() -> possible.find(id)).orElseGet(id::blank), wanted);
    if (!differences.isEmpty()) {
      actions.add(new Action(Action.Verb.UPDATE, id.toString(), false, differences));
    }
  }

  private List<Action.Difference> differences(JsonNode before, JsonNode after) {
    return Differences.between(before, after, release.secrets()::isIn);
  }

  private void requireLeave(ObjectId id, JsonNode live) {
    if (job.adoption() != Adoption.ALLOWED) {
      throw Failure.permanent(
          Reason.NameTaken,
          "The chart has a "
              + id
              + ", which exists, and belongs to "
              + Place.of(live).map(it -> "release " + it).orElse("no release"),
          Losses.holdsData(live)
              ? "Leave it out with the chart's values, or take it over with spec.adopt."
              : "Delete it, or take it over with spec.adopt.");
    }
  }

  private String command(History records) {
    return !records.exists() || (!records.hasWorked() && release.flags().replaces())
        ? "install"
        : "upgrade";
  }

  private void start(Leftovers leftovers, List<Pin> pins, Hooks hooks) {
    helm.abandon(release.owner());
    var now = history.rereadUnchanged();
    now.prepare(leftovers::spares);
    leftovers.deleteAllBut(inForce, kube);
    // Helm applies too, and would be refused for the same hand edits as a repair's apply.
    Repair.of(release, kube)
        .edits(inForce, _ -> true)
        .make(it -> it.overwrites() && !it.needsApproval());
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
    helm.start(command(now), release, flags, pins, release.flags().deadline(hooks));
  }
}
