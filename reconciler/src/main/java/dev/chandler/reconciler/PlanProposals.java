package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.schema.SchemaCheck;
import java.util.Optional;

/**
 * The objects in a {@link PlanRequest}, each checked as the API server and a reconcile would check
 * it.
 *
 * @param namespace the objects' namespace, or empty if they are cluster-scoped
 */
record PlanProposals(
    PlanRequest request, String namespace, Kinds kinds, ReferenceResolver resolver) {
  /**
   * Whether the request is in Chandler's own namespace, where only the platform team can create
   * one.
   */
  static boolean isByThePlatform(PlanRequest request) {
    return request.getMetadata().getNamespace().equals(Api.NAMESPACE);
  }

  static boolean isOfAddons(PlanRequest request) {
    return request.getMetadata().getNamespace().equals(Api.ADDON_NAMESPACE);
  }

  /**
   * The request's proposal for an object. Empty if there is none, or it proposes the object's
   * deletion.
   */
  Optional<Proposal> withSpec(String kind, String name) {
    return request.getSpec().objects().stream()
        .filter(it -> it.kind().equals(kind) && it.name().equals(name) && it.spec() != null)
        .findFirst();
  }

  /** The proposed object that says it has moved from this one, if any does. */
  Optional<ObjectKey> claimantOf(ObjectKey old) {
    return request.getSpec().objects().stream()
        .filter(it -> it.spec() != null)
        .flatMap(
            it -> {
              var key = new ObjectKey(it.kind(), namespace, it.name());
              return MoveIntent.parse(Strings.nullToEmpty(it.movedFrom()), key)
                  .filter(old::equals)
                  .map(_ -> key)
                  .stream();
            })
        .findFirst();
  }

  /**
   * The kind of a proposal, which must be a kind that creates something.
   *
   * @throws Failure if this request may not plan such an object
   */
  KindType<?, ?> kindOf(Proposal proposal) {
    if (!proposal.name().matches(Api.OBJECT_NAME)
        || proposal.name().length() > Api.MAX_NAME_LENGTH) {
      throw invalid("That is not an object's name");
    }
    return kinds
        .named(proposal.kind())
        .filter(
            it ->
                it.isManaged()
                    && it.isPrivileged() == isOfAddons(request)
                    && it.isCloud() != namespace.isEmpty())
        .orElseThrow(
            () ->
                invalid(
                    "Only namespaced kinds can be planned here. Plan the others in one of Chandler's own namespaces"));
  }

  /**
   * Checks a proposal's spec, and layers it over its Preset. The schema is checked too, since the
   * API server does not validate a spec inside a request.
   */
  <S> SpecLayers<S> layersOf(KindType<S, ?> kind, Proposal proposal) {
    var layers = resolver.layers(kind, treeOf(kind, proposal));
    kind.checkSpec(proposal.name(), layers);
    return layers;
  }

  /** A proposal's spec, checked against the schema. */
  JsonNode treeOf(KindType<?, ?> kind, Proposal proposal) {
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
    return tree;
  }

  static Failure invalid(String why) {
    return Failure.permanent(Reason.InvalidSpec, why, "Fix the spec.");
  }
}
