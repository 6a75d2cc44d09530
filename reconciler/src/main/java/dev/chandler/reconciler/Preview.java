package dev.chandler.reconciler;

import static dev.chandler.reconciler.PlanProposals.invalid;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Requests;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.HasPlaceholderOutputs;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.Tenancy;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the objects of a request under the same rules as a reconcile, and writes nothing. An object
 * that refers to another object in the request is planned against that object's proposed spec.
 */
public final class Preview {
  private static final int AT_ONCE = 8;

  /**
   * An object as a reconcile would have prepared it just before running its stages.
   *
   * @param conditions lists of actions that each need an approval before any stage runs
   */
  private record Draft<S>(
      SpecLayers<S> layers,
      Blueprint blueprint,
      Ledger ledger,
      Adoption adoption,
      List<List<Action>> conditions) {}

  private final PlanRequest request;
  private final String namespace;
  private final ClusterReader reader;
  private final Environment environment;
  private final ClusterObjects cluster;
  private final ReferenceResolver resolver;
  private final PlanProposals proposals;
  private final LimitsPreview limits;
  private final Map<Proposal, Result> sources = new HashMap<>();

  public Preview(PlanRequest request, ClusterReader reader, Environment environment) {
    this.request = request;
    this.namespace = namespaceOf(request, environment.kinds());
    this.reader = reader;
    this.environment = environment;
    this.cluster = new ClusterObjects(namespace, reader, environment);
    Optional.ofNullable(request.getSpec().newNamespace())
        .ifPresent(it -> cluster.assumeLabels(it.labels()));
    this.resolver = new ReferenceResolver(environment.kinds(), namespace, cluster, this::proposal);
    this.proposals = new PlanProposals(request, namespace, environment.kinds(), resolver);
    this.limits = new LimitsPreview(namespace, cluster, reader, environment);
  }

  private static String namespaceOf(PlanRequest request, Kinds kinds) {
    var first =
        request.getSpec().objects().stream().findFirst().flatMap(it -> kinds.named(it.kind()));
    if (PlanProposals.isOfAddons(request)
        || (PlanProposals.isByThePlatform(request)
            && first.filter(it -> !it.isCloud()).isPresent())) {
      return "";
    }
    var future = request.getSpec().newNamespace();
    return future == null ? request.getMetadata().getNamespace() : future.name();
  }

  /** One result for each object in the request, in the same order. */
  public List<Result> results() {
    var preview = new SourcePreview(proposals, cluster, environment);
    request.getSpec().objects().stream()
        .filter(preview::covers)
        .forEach(it -> sources.put(it, preview.assume(it)));
    var objects = request.getSpec().objects();
    return limits.withinQuotas(
        objects, objects.stream().gather(Gatherers.mapConcurrent(AT_ONCE, this::result)).toList());
  }

  private Result result(Proposal proposal) {
    try {
      if (request.getSpec().newNamespace() != null && !PlanProposals.isByThePlatform(request)) {
        throw invalid("spec.newNamespace may be set only in namespace " + Api.NAMESPACE);
      }
      if (sources.containsKey(proposal)) {
        return requireNonNull(sources.get(proposal));
      }
      for (var source : sources.values()) {
        if (!source.error().isEmpty()) {
          throw PlanResults.blockedBy(source.kind(), source.name(), source.error());
        }
      }

      var kind = proposals.kindOf(proposal);
      var isGoing =
          proposal.spec() == null
              || cluster
                  .declared(kind, proposal.name())
                  .filter(ChandlerObject::isMarkedForDeletion)
                  .isPresent();
      return isGoing ? removal(kind, proposal) : change(kind, proposal);
    } catch (Failure failure) {
      return PlanResults.failed(proposal, failure);
    }
  }

  private <S> Result removal(KindType<S, ?> kind, Proposal proposal) {
    var live =
        cluster
            .declared(kind, proposal.name())
            .flatMap(it -> environment.api().fetch(kind, ObjectKey.of(it)))
            .orElse(null);
    if (live == null) {
      return RemovalPreview.nothingMade(proposal);
    }
    // A deletion that has begun still honours an edit of the spec, such as setting forceDestroy.
    var edited =
        proposal.spec() == null ? live : live.edited(proposals.layersOf(kind, proposal).written());
    return new RemovalPreview<>(
            Deletion.planned(edited, cluster, reader, environment),
            proposal,
            proposals.claimantOf(live.key()))
        .result();
  }

  private <S> Result change(KindType<S, ?> kind, Proposal proposal) {
    var live = cluster.declared(kind, proposal.name()).orElse(null);
    if (live != null
        && live.status().hasReason(Reason.Moved.name())
        && new MoveIntent(live).to().isPresent()
        && proposal.movedFrom() == null) {
      return PlanResults.noting(proposal, "it has moved, and can be removed");
    }
    var layers = checkedLayers(kind, proposal);
    var references =
        resolver.resolve(kind, proposal.name(), references(kind, proposal, layers.spec()));
    var draft = draft(kind, proposal, layers, references);
    var remarks = limits.check(proposal, draft.layers(), references, draft.ledger());
    var spec = draft.layers().spec();
    var key = new ObjectKey(kind.name(), namespace, proposal.name());
    var effects =
        new SpecEffects<>(key, draft.layers(), live, draft.ledger().entry(), reader).change();
    if (spec instanceof ReportableSpec reportable && ReportableSpec.reports(spec)) {
      var pipeline = environment.planner(draft.ledger(), draft.adoption());
      var narrowing =
          new Narrowing<>(kind, environment.kinds(), cluster, resolver.tenancy(reportable), true);
      return new ReportPreview<>(draft.layers(), draft.blueprint(), draft.ledger(), environment)
          .result(
              proposal,
              draft.adoption(),
              narrowing,
              pipeline,
              draft.conditions().stream().map(pipeline::identify).toList(),
              effects);
    }
    var password = PasswordSources.preview(kind, key, spec, draft.ledger().entry(), reader);
    var throwaway =
        ThrowawayMark.of(layers, cluster)
            .preview(spec, references, draft.ledger(), live, environment);
    var pipeline = environment.planner(draft.ledger(), draft.adoption());
    var refusals = new ArrayList<String>();
    var changes =
        Streams.concat(
                draft.conditions().stream().map(pipeline::identify),
                pipeline.preview(draft.blueprint(), checking(Step::plan, refusals)).stream(),
                Stream.of(pipeline.previewRequests(draft.blueprint()), effects))
            .toList();
    var notes = Lists.newArrayList(draft.blueprint().known().plus(throwaway).notes());
    password.ifPresent(notes::add);
    notes.addAll(remarks);
    if (((ManagedSpec) spec).suspends()) {
      notes.add("suspended: nothing is done until spec.suspend is removed");
    }
    return PlanResults.of(
        proposal, changes, true, String.join("\n", notes), refusals, draft.layers().origins());
  }

  /** An object that moves has worked, and so does not need what it was once a copy of. */
  private <S> List<Reference> references(KindType<S, ?> kind, Proposal proposal, S spec) {
    return proposal.movedFrom() == null
        ? cluster.references(kind, proposal.name(), spec)
        : kind.references(spec, false);
  }

  private <S> SpecLayers<S> checkedLayers(KindType<S, ?> kind, Proposal proposal) {
    var layers = proposals.layersOf(kind, proposal);
    if (layers.spec() instanceof CloudSpec cloud) {
      var _ = admittedTenancy(cloud);
    }
    resolver.requireNoCycle(kind, proposal.name(), layers.spec());
    return layers;
  }

  /**
   * Wraps a planner so that it adds to {@code refusals} whatever would make applying the plan fail.
   */
  static BiFunction<Step, StepContext, Plan> checking(
      BiFunction<Step, StepContext, Plan> planner, List<String> refusals) {
    return (step, context) -> {
      var plan = planner.apply(step, context);
      try {
        plan.check();
      } catch (Failure refusal) {
        refusals.add(refusal.advice());
      }
      return plan;
    };
  }

  private <S> Draft<S> draft(
      KindType<S, ?> kind,
      Proposal proposal,
      SpecLayers<S> layers,
      Map<Reference, Outputs> references) {
    var name = proposal.name();
    var spec = layers.spec();
    var adoption =
        spec instanceof CloudSpec cloud
            ? admittedTenancy(cloud).adoption(kind.name(), cloud)
            : Tenancy.adoptionByThePlatform(spec);
    var live = cluster.declared(kind, name);
    live.filter(_ -> spec instanceof PlacedSpec)
        .ifPresent(it -> checkFixed((PlacedSpec) spec, (PlacedSpec) it.getSpec(), it.status()));

    var ledgers = environment.ledgers();
    var location =
        LedgerLocation.of(
            ledgers,
            new ObjectKey(kind.name(), namespace, name),
            spec,
            references,
            live.map(it -> it.status().accountId()).orElse(null));
    var key = new ObjectKey(kind.name(), namespace, name);
    var movedFrom =
        Optional.ofNullable(proposal.movedFrom())
            .or(() -> live.map(it -> it.annotation(Annotations.MOVED_FROM)))
            .filter(_ -> kind.isCloud())
            .orElse("");
    var arrival = new Arrival<>(kind, key, movedFrom, cluster, reader, environment);
    var stored = location.open().draft();
    var arrives = arrival.isExpected(stored);
    var ledger = arrival.preview(layers, references, stored, location);
    var ownership = Ownership.of(spec, cluster, ledgers.clusterId());
    var inheritance = ownership.inheritance(kind, ledger.entry()).stream().toList();
    var storage = ledgers.assumedStorage(location.address(), location.remote());
    Retention.migrate(ledger, kind);
    if (!ownership.isStandby(ledger.entry(), storage)) {
      ownership.record(ledger, storage);
    }

    if (kind.answersRequests()) {
      var users =
          new Users(key, spec, reader, environment).movedFrom(arrival.from().filter(_ -> arrives));
      Requests.receive(ledger, users.requests(ledger.entry()));
    }
    var preparation = new Preparation<>(kind, ledger, references);
    preparation.recover(spec, live.map(ChandlerObject::status).orElse(Status.NONE), ledgers);
    var adopting = preparation.adopt(layers, adoption);
    return new Draft<>(
        adopting,
        kind.logic().blueprint(adopting.spec(), BlueprintContext.of(ledger, 0, references)),
        ledger,
        adoption,
        ReportableSpec.reports(spec)
            ? List.of(inheritance)
            : List.of(inheritance, preparation.lossesPermitted(adopting)));
  }

  /**
   * Refuses an edit of an immutable field. The API server would refuse that edit, so there is no
   * plan for it.
   */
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

  /**
   * The request's proposal for an object that another object refers to. Empty means to use the
   * object as it is in the cluster.
   */
  private Optional<ReferenceResolver.Proposal> proposal(ObjectKey key) {
    var kind = environment.kinds().get(key.kind());
    if (kind.isCloud() && !key.namespace().equals(namespace)) {
      return new SharedProposals(proposals, cluster, resolver, environment)
          .outputs(key)
          .map(ReferenceResolver.Proposal::of);
    }
    var proposed = proposals.withSpec(key.kind(), key.name());
    if (kind.logic() instanceof HasPlaceholderOutputs<?> logic) {
      // A placeholder gives access to nothing, so it need not be shared with the namespace.
      return proposed
          .filter(_ -> cluster.proven(key).isEmpty())
          .map(_ -> ReferenceResolver.Proposal.of(logic.placeholderOutputs()));
    }
    return proposed
        .filter(_ -> kind.isManaged() && key.namespace().equals(namespace))
        .map(it -> proposal(proposals.kindOf(it), it));
  }

  private <S> ReferenceResolver.Proposal proposal(KindType<S, ?> kind, Proposal proposal) {
    var layers = PlanResults.onBehalfOf(proposal, () -> checkedLayers(kind, proposal));
    return new ReferenceResolver.Proposal(
        references(kind, proposal, layers.spec()),
        references ->
            PlanResults.onBehalfOf(
                proposal, () -> draft(kind, proposal, layers, references).blueprint().known()));
  }

  private Tenancy admittedTenancy(CloudSpec spec) {
    var tenancy =
        resolver
            .tenancy(spec)
            .orElseThrow(
                () -> Failure.temporary(ReferenceResolver.accountOf(spec) + " does not exist"));
    if (!tenancy.isAdmitted()) {
      throw tenancy.refusal();
    }
    return tenancy;
  }
}
