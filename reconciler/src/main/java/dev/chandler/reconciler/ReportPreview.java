package dev.chandler.reconciler;

import dev.chandler.api.PlanRequest;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Observations;
import dev.chandler.core.Progress;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.Survey;
import dev.chandler.manifests.SpecLayers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plans an object with {@code spec.drift: Report}. Its actions are only what Chandler would do,
 * which is to bind or to withdraw access. The differences are in its note.
 *
 * @param ledger a draft
 */
record ReportPreview<S>(
    SpecLayers<S> layers, Blueprint blueprint, Ledger ledger, Environment environment) {
  private static final int LONGEST_VALUE = 2000;

  /**
   * The result.
   *
   * @param first the changes that come before any stage
   * @param last the change that comes after them all
   */
  PlanRequest.Result result(
      PlanRequest.Proposal proposal,
      Adoption adoption,
      Narrowing<S> narrowing,
      StagePipeline pipeline,
      List<Change> first,
      Change last) {
    var backoff = new Backoff(environment.clock());
    var changes = new ArrayList<>(first);
    narrowing.narrowTo(layers, true);
    ReportedWithdrawal.of(layers.kind(), narrowing, ledger, true)
        .ifPresent(it -> changes.addAll(it.preview(environment.names(), backoff)));

    var survey =
        new Survey(ledger, environment.names(), backoff, adoption, Survey.Depth.PLANS, false)
            .run(blueprint);
    if (survey.progress() instanceof Progress.Waiting waiting) {
      throw Failure.temporary(waiting.what());
    }
    var binding = Observations.binding(blueprint);
    if (survey.binds() && !new Observations(ledger).isApproved(binding)) {
      changes.add(pipeline.identify(List.of(binding)));
    }
    changes.add(last);
    var refusals =
        Stream.concat(Stream.of(survey.progress()), survey.unfinishedLink().stream())
            .flatMap(
                it ->
                    it instanceof Progress.Stalled stall
                        ? Stream.of(stall.message())
                        : Stream.<String>empty())
            .toList();
    var differences = survey.differences().sentences(LONGEST_VALUE);
    var note =
        differences.isEmpty()
            ? "spec.drift is Report"
                + (refusals.isEmpty() ? ", and the cloud matches the spec" : "")
            : "spec.drift is Report, so these differences are only shown:\n  "
                + String.join("\n  ", differences);
    return PlanResults.of(proposal, changes, true, note, refusals, layers.origins());
  }
}
