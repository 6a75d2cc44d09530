package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.Sharing;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Shareable;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.Tenancy;
import java.util.Map;
import java.util.Optional;

/**
 * The objects of other namespaces that a plan's files also have, so that both ends of a new link
 * can be planned together. The requester may have made them up, so nothing is read for them that
 * its namespace could not already use.
 */
record SharedProposals(
    PlanProposals proposals,
    ClusterObjects cluster,
    ReferenceResolver resolver,
    Environment environment) {

  /**
   * The outputs that such an object would have for this namespace, if the request has it.
   *
   * @throws Failure if it would not be shared with this namespace
   */
  Optional<Outputs> outputs(ObjectKey key) {
    var reference = new Reference(key.kind(), key.namespace() + "/" + key.name());
    return proposals
        .withSpec(reference.kind(), reference.name())
        .flatMap(it -> outputs(environment.kinds().get(key.kind()), reference, it));
  }

  private <S> Optional<Outputs> outputs(
      KindType<S, ?> kind, Reference reference, PlanRequest.Proposal proposal) {
    if (!(kind.logic() instanceof Shareable<S> logic)) {
      return Optional.empty();
    }
    var layers =
        SpecLayers.withoutPreset(
            kind, logic.withoutLinks((ObjectNode) proposals.treeOf(kind, proposal)));
    PlanResults.onBehalfOf(
        proposal,
        () -> {
          kind.checkSpec(reference.localName(), layers);
          return layers;
        });
    var spec = (PolicySpec) layers.spec();
    if (cluster.selection().filter(it -> it.test(spec.sharedNamespaces())).isEmpty()) {
      throw resolver.notShared(reference, "sharedWith");
    }
    var limits = Outputs.of(Map.of(Sharing.OUTPUT, requireNonNull(spec.sharedWith()).extent()));
    return Optional.of(
        cluster
            .proven(reference)
            .filter(_ -> resolver.refusal(reference).isEmpty())
            .orElseGet(() -> placeholder(kind, reference, proposal, layers.spec()))
            .plus(limits));
  }

  private <S> Outputs placeholder(
      KindType<S, ?> kind, Reference reference, PlanRequest.Proposal proposal, S spec) {
    var cloud = (CloudSpec) spec;
    if (resolver.tenancy(cloud).filter(Tenancy::isAdmitted).isEmpty()) {
      throw Failure.temporary(
          "It cannot be planned until "
              + reference
              + " has been applied, since that is in an Account which this namespace may not use");
    }
    var account = ReferenceResolver.accountOf(cloud);
    var outputs = resolver.outputs(account);
    var address =
        environment.ledgers().address(resolver.key(reference), LedgerLocation.accountId(outputs));
    var context =
        new BlueprintContext(
            address, 0, Map.of(account, outputs), Map.of(), Outputs.NONE, Password.UNCHOSEN);
    return PlanResults.onBehalfOf(proposal, () -> kind.logic().blueprint(spec, context))
        .known()
        .plus(new Outputs(Map.of(Outputs.ASSUMED, true)));
  }
}
