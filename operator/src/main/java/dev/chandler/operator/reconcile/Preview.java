package dev.chandler.operator.reconcile;

import static dev.chandler.operator.reconcile.Proposed.invalid;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Patience;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Step;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.install.Manifests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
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

  private final Watches.Reader reader;
  private final Map<Proposal, Result> assumed = new HashMap<>();

  /** An object as a pass would have it just before its stages run. */
  private record Draft<S>(
      Layers<S> layers,
      Blueprint blueprint,
      Ledger ledger,
      Adoption adoption,
      List<List<Action>> conditions) {}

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
    this.reader = reader;
    this.references =
        new References(
            namespace,
            reader,
            services.ledgers(),
            Optional.ofNullable(future).map(PlanRequest.NewNamespace::labels));
    this.proposed = new Proposed(request, namespace, references);
  }

  List<Result> results() {
    var sources = new SourcePreview(proposed, references, services);
    request.getSpec().objects().stream()
        .filter(SourcePreview::covers)
        .forEach(it -> assumed.put(it, sources.assume(it)));
    return request.getSpec().objects().stream()
        .gather(Gatherers.mapConcurrent(8, this::result))
        .toList();
  }

  private Result result(Proposal proposal) {
    try {
      if (request.getSpec().newNamespace() != null && !Proposed.isByThePlatform(request)) {
        throw invalid("spec.newNamespace may be set only in namespace " + Manifests.NAMESPACE);
      }
      if (assumed.containsKey(proposal)) {
        return requireNonNull(assumed.get(proposal));
      }
      for (var source : assumed.values()) {
        if (!source.error().isEmpty()) {
          throw Failure.temporary(
              "It cannot be planned until " + source.kind() + " " + source.name() + " can");
        }
      }
      if (proposal.kind().equals(RecipePreview.KIND)) {
        return recipes().result(proposal);
      }
      var isGoing =
          proposal.spec() == null
              || references
                  .find(new Reference(proposed.kindOf(proposal).name(), proposal.name()))
                  .filter(ChandlerObject::isMarkedForDeletion)
                  .isPresent();
      return isGoing
          ? new RemovalPreview(this, proposed, references, services)
              .result(proposed.kindOf(proposal), proposal)
          : change(proposed.kindOf(proposal), proposal);
    } catch (Failure failure) {
      return PlanResults.failed(proposal, failure);
    }
  }

  private <S> Result change(KindType<S, ?> kind, Proposal proposal) {
    var draft = draft(kind, proposal.name(), proposed.layersOf(kind, proposal), Set.of(proposal));
    var spec = draft.layers().spec();
    if (spec instanceof CloudSpec cloud && !draft.ledger().entry().served()) {
      kind.logic()
          .passwordRules(spec)
          .ifPresent(
              rules ->
                  checkPassword(
                      new PasswordSources(
                          new ObjectKey(kind.name(), namespace, proposal.name()),
                          cloud,
                          rules,
                          reader)));
    }
    var line = line(draft.ledger(), draft.adoption());
    var refusals = new ArrayList<String>();
    var changes =
        Stream.concat(
                draft.conditions().stream().map(line::identify),
                line.preview(draft.blueprint(), checking(Step::plan, refusals)).stream())
            .toList();
    var notes = Lists.newArrayList(draft.blueprint().known().notes());
    if (((ManagedSpec) spec).suspends()) {
      notes.add("suspended: nothing is done until spec.suspend is removed");
    }
    return PlanResults.of(
        proposal, changes, true, String.join("\n", notes), refusals, draft.layers().origins());
  }

  /** A Secret that is missing may come with the same manifests. */
  private static void checkPassword(PasswordSources sources) {
    try {
      sources.first(false);
    } catch (Failure failure) {
      if (failure.reason() != Reason.WaitingForDependency) {
        throw failure;
      }
    }
  }

  /** Plans, and adds what the apply would refuse to the list. */
  static BiFunction<Step, Job, Plan> checking(
      BiFunction<Step, Job, Plan> planner, List<String> refusals) {
    return (step, job) -> {
      var plan = planner.apply(step, job);
      try {
        plan.check();
      } catch (Failure refusal) {
        refusals.add(refusal.advice());
      }
      return plan;
    };
  }

  Map<Reference, Outputs> admitted(PlacedSpec spec) {
    if (spec instanceof CloudSpec cloud) {
      tenancy(cloud);
    }
    return Map.of(CloudAccount.of(spec), references.outputs(CloudAccount.of(spec)));
  }

  private <S> Draft<S> draft(
      KindType<S, ?> kind, String name, Layers<S> layers, Set<Proposal> referrers) {
    var spec = layers.spec();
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
    var ledger = site.open(services.ledgers()).draft();
    var ownership = Ownership.of(spec, references, services.ledgers());
    var inheritance = ownership.inheritance(ledger).stream().toList();
    var custody = services.ledgers().custody(site.address(), site.home());
    Retention.migrate(ledger, kind);
    if (!ownership.isStandby(ledger.entry(), custody)) {
      ownership.record(ledger, custody);
    }
    var preparation = new Preparation<>(kind, ledger, outputs, services.tools());
    preparation.recover(spec, live.map(ChandlerObject::status).orElse(Status.NONE));
    var adopting = preparation.adopt(layers, adoption);
    return new Draft<>(
        adopting,
        kind.logic().blueprint(adopting.spec(), Context.of(ledger, 0, outputs)),
        ledger,
        adoption,
        List.of(inheritance, preparation.lossesPermitted(adopting)));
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
            proposed.layersOf(kind, proposal),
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

  Line line(Ledger ledger, Adoption adoption) {
    return new Line(
        ledger,
        services.tools(),
        new Patience(services.clock()),
        new Orders(true, true, "", adoption),
        new Line.Observer() {});
  }
}
