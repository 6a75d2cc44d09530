package dev.chandler.addons.helm;

import dev.chandler.addons.kubernetes.Edit;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.stream.Stream;

/** The plan for a release whose revision is the wanted one. */
record UnchangedRelease(
    Release release, ReleaseHistory history, StepContext context, Kube kube, Helm helm) {
  Plan plan() {
    var inForce = history.inForce();
    release.ignoreDrift().requireFieldsIn(inForce);
    var crds = crds();
    var repairs = Repair.of(release, kube).edits(inForce, _ -> true);
    // A drift check has had a RepairStep, which has listed the others. They are only tried again.
    var listed =
        repairs.planned().stream().filter(it -> it.needsApproval() || !context.options().recheck());
    var actions = Edit.actions(Stream.concat(crds.stream(), listed).toList());
    if (actions.isEmpty()) {
      repairs.requireNoFailure();
    }
    return Plan.of(
        Json.digest(actions.stream().filter(Action::needsApproval).toList()),
        actions,
        () -> {
          Edit.make(crds);
          repairs.make(_ -> true);
          repairs.requireNoFailure();
          new ReleaseRecord(context).settle(release, inForce);
          return Outputs.NONE;
        });
  }

  /** These need the chart, and what is installed must not depend on its repository. */
  private List<Edit> crds() {
    // A plan that a drift check has held is made again by a pass that is none.
    var mayBeHeld = !context.ledger().entry().isProven(context.stage());
    if (!(context.options().recheck() || mayBeHeld) || release.flags().skipsCrds()) {
      return List.of();
    }
    RenderedChart rendering;
    try {
      rendering = RenderedChart.of(release, history, helm, kube);
    } catch (Failure unavailable) {
      return List.of();
    }
    return rendering.crdEdits(release, kube, false);
  }
}
