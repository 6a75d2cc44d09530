package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.chandler.api.Addon;
import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.schema.SchemaCheck;
import dev.chandler.operator.install.Manifests;
import java.util.stream.Stream;

/**
 * The objects of a request for plans, each checked as the API server and a pass would check it.
 *
 * @param namespace that of the objects, or empty if they belong to the cluster
 */
record Proposed(PlanRequest request, String namespace, References references) {
  /** Only the platform team can ask in Chandler's own namespace. */
  static boolean isByThePlatform(PlanRequest request) {
    return request.getMetadata().getNamespace().equals(Manifests.NAMESPACE);
  }

  static boolean isOfAddons(PlanRequest request) {
    return request.getMetadata().getNamespace().equals(Addon.HOME);
  }

  /** What the request has for one object. A proposal with no spec is its removal. */
  Stream<Proposal> named(String kind, String name) {
    return request.getSpec().objects().stream()
        .filter(it -> it.kind().equals(kind) && it.name().equals(name));
  }

  KindType<?, ?> kindOf(Proposal proposal) {
    if (!proposal.name().matches(Api.OBJECT_NAME)
        || proposal.name().length() > Api.MAX_NAME_LENGTH) {
      throw invalid("That is not an object's name");
    }
    return KindType.named(proposal.kind())
        .filter(
            it ->
                it.isManaged()
                    && it.isPrivileged() == isOfAddons(request)
                    && it.isCloud() != namespace.isEmpty())
        .orElseThrow(
            () ->
                invalid(
                    "Only the namespaced kinds can be planned, but for the platform team's in Chandler's own namespaces"));
  }

  /** The API server has not checked a spec that arrives inside a request. */
  <S> Layers<S> layersOf(KindType<S, ?> kind, Proposal proposal) {
    JsonNode tree;
    try {
      tree = Json.read(requireNonNull(proposal.spec()));
    } catch (IllegalArgumentException e) {
      throw invalid("spec: is not JSON, or is nested too deep");
    }
    var problems = SchemaCheck.problems(tree, kind.schema().at("/properties/spec"), "spec");
    if (!problems.isEmpty()) {
      throw invalid(Joiner.on("; ").join(problems));
    }
    var layers = references.layers(kind, tree, false);
    kind.checkSpec(proposal.name(), layers);
    return layers;
  }

  static Failure invalid(String why) {
    return Failure.permanent(Reason.InvalidSpec, why, "Mend the spec.");
  }
}
