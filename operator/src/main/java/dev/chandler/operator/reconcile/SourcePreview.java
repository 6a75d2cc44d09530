package dev.chandler.operator.reconcile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Change;
import dev.chandler.core.Context;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Patience;
import dev.chandler.core.Problem;
import dev.chandler.core.Progress;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.install.Manifests;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Has the other objects of a request planned against an Account or a Preset as the request gives
 * it.
 */
record SourcePreview(Proposed proposed, References references, Services services) {
  static boolean covers(Proposal proposal) {
    return Set.of("Account", "Preset").contains(proposal.kind());
  }

  /** Its own result shows the fields that change. It makes nothing itself. */
  Result assume(Proposal proposal) {
    try {
      // An Account says which role to assume, and where to send its keys.
      if (proposal.spec() == null
          || !(Proposed.isByThePlatform(proposed.request())
              || (Proposed.isOfAddons(proposed.request()) && proposal.kind().equals("Preset")))) {
        throw Proposed.invalid(
            "An Account or a Preset is planned only with its spec, and in namespace "
                + Manifests.NAMESPACE);
      }
      return assume(KindType.named(proposal.kind()).orElseThrow(), proposal);
    } catch (Failure failure) {
      return PlanResults.failed(proposal, failure);
    }
  }

  private <S> Result assume(KindType<S, ?> kind, Proposal proposal) {
    var spec = proposed.layersOf(kind, proposal).spec();
    var before =
        references
            .find(new Reference(kind.name(), proposal.name()))
            .map(it -> Json.convert(it.getSpec(), JsonNode.class));
    var ledger =
        services.ledgers().open(new ObjectKey(kind.name(), "", proposal.name()), "").draft();
    var line =
        new Line(
            ledger,
            services.tools(),
            new Patience(services.clock()),
            new Orders(false, "", Adoption.NOT_ASKED),
            new Line.Observer() {});
    switch (line.advance(
        kind.logic().blueprint(spec, Context.of(ledger, 0, Map.of())),
        Entry.Basis.of(spec, Map.of()))) {
      case Progress.Stalled stalled -> throw Failure.of(stalled);
      case Progress.Waiting waiting -> throw Failure.temporary(waiting.what());
      case Progress.Done _ -> references.assume(available(kind, proposal.name(), spec), ledger);
    }
    var after = Json.convert(spec, JsonNode.class);
    var action =
        new Action(
            before.isPresent() ? Action.Verb.UPDATE : Action.Verb.CREATE,
            "spec",
            false,
            differences("", before.orElse(MissingNode.getInstance()), after).toList());
    var changes =
        before.equals(Optional.of(after))
            ? List.<Change>of()
            : List.of(line.identify(List.of(action)));
    return PlanResults.of(proposal, changes, false, "", List.of(), List.of());
  }

  private <S> ChandlerObject<S> available(KindType<S, ?> kind, String name, S spec) {
    var status =
        Map.of(
            "observedGeneration",
            1,
            "conditions",
            List.of(new Status.Condition(Status.AVAILABLE, "True", "", "", "", 1)));
    return services
        .client()
        .getKubernetesSerialization()
        .convertValue(
            Map.of(
                "metadata", Map.of("name", name, "generation", 1), "spec", spec, "status", status),
            kind.objectType());
  }

  private static Stream<Action.Difference> differences(
      String path, JsonNode before, JsonNode after) {
    if (before.equals(after)) {
      return Stream.empty();
    }
    if (!before.isObject() && !after.isObject()) {
      return Stream.of(new Action.Difference(path, before.toString(), after.toString(), false));
    }
    return Stream.concat(before.propertyStream(), after.propertyStream())
        .map(Map.Entry::getKey)
        .distinct()
        .sorted()
        .flatMap(it -> differences(Problem.child(path, it), before.path(it), after.path(it)));
  }
}
