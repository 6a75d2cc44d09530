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

/** Plans the repairs for a release whose deployed revision is already the wanted one. */
record UnchangedRelease(
    Release release, ReleaseHistory history, StepContext context, Kube kube, Helm helm) {
  Plan plan() {
    var inForce = history.inForce();
    release.ignoreDrift().requireFieldsIn(inForce);
    var crds = crds();
    var repairs = Repair.of(release, kube).edits(inForce, _ -> true);
    // In a drift check, RepairStep has already listed the edits that need no approval. Here they
    // are retried, but not listed again.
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

  /**
   * Returns the edits to the chart's CRDs, or none if the chart cannot be rendered. An installed
   * release must not depend on its chart repository being available.
   */
  private List<Edit> crds() {
    // If a drift check's plan was held for approval, an ordinary reconcile makes that plan again,
    // and must include the CRDs too.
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
