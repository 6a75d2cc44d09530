package dev.chandler.operator.reconcile;

import static dev.chandler.operator.reconcile.Proposed.invalid;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Patience;
import dev.chandler.core.Reference;
import dev.chandler.core.Step;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.install.Manifests;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * Plans the objects of a request as a pass would, under the same rules, and writes nothing. An
 * object that refers to another in the request is planned against that one as it would be.
 */
final class Preview {
  private final PlanRequest request;
  private final String namespace;
  private final Services services;
  private final References references;
  private final Proposed proposed;

  private record Draft(Blueprint blueprint, Ledger ledger, Adoption adoption) {}

  Preview(PlanRequest request, Watches.Reader reader, Services services) {
    this.request = request;
    var future = request.getSpec().newNamespace();
    var first =
        request.getSpec().objects().stream().findFirst().flatMap(it -> KindType.named(it.kind()));
    var ofCluster =
        Proposed.isOfAddons(request)
            || (Proposed.isByThePlatform(request) && first.filter(it -> !it.isCloud()).isPresent());
    this.namespace =
        ofCluster ? "" : future == null ? request.getMetadata().getNamespace() : future.name();
    this.services = services;
    this.references =
        future == null
            ? new References(namespace, reader, services.ledgers())
            : new References(
                namespace, reader, services.ledgers(), () -> Optional.of(future.labels()));
    this.proposed = new Proposed(request, namespace, references);
  }

  List<Result> results() {
    return request.getSpec().objects().stream()
        .gather(Gatherers.mapConcurrent(8, this::result))
        .toList();
  }

  private Result result(Proposal proposal) {
    try {
      if (request.getSpec().newNamespace() != null && !Proposed.isByThePlatform(request)) {
        throw invalid("spec.newNamespace may be set only in namespace " + Manifests.NAMESPACE);
      }
      if (proposal.kind().equals(RecipePreview.KIND)) {
        return recipes().result(proposal);
      }
      return proposal.spec() == null
          ? removal(proposed.kindOf(proposal), proposal)
          : change(proposed.kindOf(proposal), proposal);
    } catch (Failure failure) {
      return PlanResults.failed(proposal, failure);
    }
  }

  private <S> Result change(KindType<S, ?> kind, Proposal proposal) {
    var layers = proposed.layersOf(kind, proposal);
    var spec = layers.spec();
    var draft = draft(kind, proposal.name(), spec, Set.of(proposal));
    var note =
        ((ManagedSpec) spec).suspends()
            ? "suspended: nothing is done until spec.suspend is removed"
            : "";
    return PlanResults.of(
        proposal,
        line(draft.ledger(), draft.adoption()).preview(draft.blueprint(), Step::plan),
        true,
        note,
        layers.origins());
  }

  private <S> Result removal(KindType<S, ?> kind, Proposal proposal) {
    var live = references.find(new Reference(kind.name(), proposal.name())).orElse(null);
    if (live == null
        || !(live.getSpec() instanceof ManagedSpec spec)
        || (spec instanceof PlacedSpec ? live.status().accountId() : live.status().name())
            == null) {
      return PlanResults.noting(proposal, "removed: it has nothing in the cloud");
    }
    if (spec.deletionPolicy() == DeletionPolicy.Retain) {
      return PlanResults.noting(proposal, "removed: " + live.status().name() + " is retained");
    }
    var account =
        spec instanceof PlacedSpec placed ? admitted(placed) : Map.<Reference, Outputs>of();
    var site =
        Site.of(ObjectKey.of(live), spec, account, live.status().accountId(), services.ledgers());
    var ledger = site.open(services.ledgers());
    var changes =
        kind.logic()
            .lastBlueprint(ledger, kind.specType(), Outputs.NONE, account)
            .map(it -> line(ledger, Adoption.NOT_ASKED).preview(it, Step::planRemoval));
    return PlanResults.of(
        proposal,
        changes.orElse(List.of()),
        kind.isPrivileged(),
        "removed: its deletionPolicy is Delete"
            + (kind.isPrivileged() ? "" : ", which needs no approval"),
        List.of());
  }

  private Map<Reference, Outputs> admitted(PlacedSpec spec) {
    if (spec instanceof CloudSpec cloud) {
      tenancy(cloud);
    }
    return Map.of(CloudAccount.of(spec), references.outputs(CloudAccount.of(spec)));
  }

  private <S> Draft draft(KindType<S, ?> kind, String name, S spec, Set<Proposal> referrers) {
    var adoption =
        spec instanceof CloudSpec cloud
            ? tenancy(cloud).adoption(kind.name(), cloud)
            : Tenancy.adoptionByThePlatform(spec);
    references.requireNoCycle(kind, name, spec);
    var outputs = Maps.toMap(kind.logic().references(spec), it -> outputs(it, referrers));
    var live = references.find(new Reference(kind.name(), name));
    live.filter(_ -> spec instanceof PlacedSpec)
        .ifPresent(it -> checkFixed((PlacedSpec) spec, (PlacedSpec) it.getSpec(), it.status()));
    var site =
        Site.of(
            new ObjectKey(kind.name(), namespace, name),
            spec,
            outputs,
            live.map(it -> it.status().accountId()).orElse(null),
            services.ledgers());
    var ledger = site.open(services.ledgers());
    return new Draft(
        kind.logic().blueprint(spec, Context.of(ledger, 0, outputs)), ledger, adoption);
  }

  /** The API server would refuse the edit, so there is no plan for it. */
  private static void checkFixed(PlacedSpec spec, PlacedSpec live, Status status) {
    checkFixed("account", spec.account(), live.account(), null);
    checkFixed("name", spec.name(), live.name(), status.name());
    checkFixed("region", spec.region(), live.region(), status.region());
  }

  private static void checkFixed(
      String field, @Nullable String wanted, @Nullable String set, @Nullable String chosen) {
    if (set != null
        ? !set.equals(wanted)
        : wanted != null && chosen != null && !chosen.equals(wanted)) {
      throw invalid(
          "spec." + field + ": is fixed once set, and is " + requireNonNullElse(set, chosen));
    }
  }

  private Outputs outputs(Reference reference, Set<Proposal> referrers) {
    var offered = recipes().outputs(reference);
    if (offered.isPresent()) {
      return offered.get();
    }
    // An unbuilt object that comes with the request lends nothing, so it needs no leave.
    var unbuilt = KindType.named(reference.kind()).flatMap(it -> it.logic().unbuilt());
    if (unbuilt.isPresent()) {
      var comes =
          proposed.named(reference.kind(), reference.name()).anyMatch(it -> it.spec() != null);
      return comes && references.proven(reference).isEmpty()
          ? unbuilt.get()
          : references.outputs(reference);
    }
    if (reference.kind().equals("Account") || !namespace.equals(reference.namespace(namespace))) {
      return references.outputs(reference);
    }
    return proposed
        .named(reference.kind(), reference.localName())
        .filter(it -> it.spec() != null)
        .findFirst()
        .map(proposal -> known(proposed.kindOf(proposal), proposal, referrers))
        .orElseGet(() -> references.outputs(reference));
  }

  private <S> Outputs known(KindType<S, ?> kind, Proposal proposal, Set<Proposal> referrers) {
    if (referrers.contains(proposal)) {
      throw invalid(kind.name() + " " + proposal.name() + " refers to itself, through others");
    }
    return draft(
            kind,
            proposal.name(),
            proposed.layersOf(kind, proposal).spec(),
            Sets.union(referrers, Set.of(proposal)))
        .blueprint()
        .known();
  }

  private Tenancy tenancy(CloudSpec spec) {
    var tenancy =
        references
            .tenancy(spec)
            .orElseThrow(() -> Failure.temporary("Account " + spec.account() + " does not exist"));
    if (!tenancy.isAdmitted()) {
      throw tenancy.refusal();
    }
    return tenancy;
  }

  private RecipePreview recipes() {
    return new RecipePreview(proposed, references, services.tools());
  }

  private Line line(Ledger ledger, Adoption adoption) {
    return new Line(
        ledger,
        services.tools(),
        new Patience(services.clock()),
        new Orders(true, true, "", adoption),
        new Line.Observer() {});
  }
}
