package dev.chandler.reconciler;

import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Progress;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.kind.Template;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import java.util.List;
import java.util.Map;

/**
 * Previews a proposed Account, Preset or Recipe, so that the other objects in the request are
 * planned against it. Such an object creates nothing itself.
 */
record SourcePreview(PlanProposals proposals, ClusterObjects cluster, Environment environment) {
  boolean covers(Proposal proposal) {
    return environment
        .kinds()
        .named(proposal.kind())
        .filter(it -> it.name().equals(proposal.kind()) && !it.isManaged())
        .isPresent();
  }

  Result assume(Proposal proposal) {
    try {
      // An Account says which role to assume and where to send its keys. Planning a Recipe runs its
      // OpenTofu module's data sources with that role. So tenants may propose neither.
      var request = proposals.request();
      if (proposal.spec() == null
          || !(PlanProposals.isByThePlatform(request)
              || (PlanProposals.isOfAddons(request)
                  && ReferenceResolver.isPreset(proposal.kind())))) {
        throw PlanProposals.invalid(
            proposal.kind()
                + " "
                + proposal.name()
                + " can be planned only with its spec, and in namespace "
                + Api.NAMESPACE);
      }
      return assume(environment.kinds().get(proposal.kind()), proposal);
    } catch (Failure failure) {
      return PlanResults.failed(proposal, failure);
    }
  }

  private <S> Result assume(KindType<S, ?> kind, Proposal proposal) {
    var spec = proposals.layersOf(kind, proposal).spec();
    var key = new ObjectKey(kind.name(), "", proposal.name());
    var specBefore = cluster.spec(key).orElse(null);
    var outputsBefore = cluster.proven(key);

    var ledger = environment.ledgers().open(key, "").draft();
    var pipeline =
        new StagePipeline(
            ledger,
            environment.names(),
            new Backoff(environment.clock()),
            new ReconcileOptions(false, "", Adoption.NOT_ASKED),
            new StagePipeline.Observer() {});
    var outputs =
        switch (pipeline.advance(
            kind.logic().blueprint(spec, BlueprintContext.of(ledger, 0, Map.of())),
            LedgerEntry.Basis.of(spec, Map.of()))) {
          case Progress.Stalled stalled -> throw Failure.of(stalled);
          case Progress.Waiting waiting -> throw Failure.temporary(waiting.what());
          case Progress.Done done -> done.outputs();
        };
    cluster.assume(available(kind, proposal.name(), spec), ledger);

    var action = new SpecChange(kind.logic(), specBefore, spec).whole();
    var isChanged = specBefore == null || !action.differences().isEmpty();
    var note = "";
    if (kind.logic() instanceof Template<S> template) {
      note = String.join("\n", template.describeChange(outputsBefore, outputs));
      isChanged |=
          !outputsBefore
              .flatMap(it -> it.text(Status.REVISION))
              .equals(outputs.text(Status.REVISION));
    }
    var changes = isChanged ? List.of(pipeline.identify(List.of(action))) : List.<Change>of();
    return PlanResults.of(proposal, changes, false, note, List.of(), List.of());
  }

  private static <S> ChandlerObject<S> available(KindType<S, ?> kind, String name, S spec) {
    var status =
        Map.of(
            "observedGeneration",
            1,
            "conditions",
            List.of(new Status.Condition(Status.AVAILABLE, "True", "", "", "", 1)));
    return Json.convert(
        Map.of("metadata", Map.of("name", name, "generation", 1), "spec", spec, "status", status),
        kind.objectType());
  }
}
