package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Patience;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Step;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.schema.SchemaCheck;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.install.Manifests;
import java.util.List;
import java.util.Map;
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

  private record Draft(Blueprint blueprint, Ledger ledger, Adoption adoption) {}

  Preview(PlanRequest request, Watches.Reader reader, Services services) {
    this.request = request;
    var future = request.getSpec().newNamespace();
    this.namespace = future == null ? request.getMetadata().getNamespace() : future.name();
    this.services = services;
    this.references = new References(namespace, reader, services.ledgers());
  }

  List<Result> results() {
    return request.getSpec().objects().stream()
        .gather(Gatherers.mapConcurrent(8, this::result))
        .toList();
  }

  private Result result(Proposal proposal) {
    try {
      if (request.getSpec().newNamespace() != null
          && !request.getMetadata().getNamespace().equals(Manifests.NAMESPACE)) {
        throw invalid("spec.newNamespace may be set only in namespace " + Manifests.NAMESPACE);
      }
      return proposal.spec() == null
          ? removal(kindOf(proposal), proposal)
          : change(kindOf(proposal), proposal);
    } catch (Failure failure) {
      return new Result(
          proposal.kind(), proposal.name(), "", false, List.of(), "", failure.advice());
    }
  }

  private <S> Result change(KindType<S, ?> kind, Proposal proposal) {
    var spec = specOf(kind, proposal);
    var draft = draft(kind, proposal.name(), spec);
    var note =
        ((CloudSpec) spec).suspends()
            ? "suspended: nothing is done until spec.suspend is removed"
            : "";
    return result(
        proposal,
        line(draft.ledger(), draft.adoption()).preview(draft.blueprint(), Step::plan),
        true,
        note);
  }

  private <S> Result removal(KindType<S, ?> kind, Proposal proposal) {
    var live = references.find(new Reference(kind.name(), proposal.name())).orElse(null);
    if (live == null
        || !(live.getSpec() instanceof CloudSpec spec)
        || live.status().accountId() == null) {
      return result(proposal, List.of(), false, "removed: it has nothing in the cloud");
    }
    if (spec.deletionPolicy() == DeletionPolicy.Retain) {
      return result(
          proposal, List.of(), false, "removed: " + live.status().name() + " is retained");
    }
    tenancy(spec);
    var account = Map.of(CloudAccount.of(spec), references.outputs(CloudAccount.of(spec)));
    var site =
        Site.of(ObjectKey.of(live), spec, account, live.status().accountId(), services.ledgers());
    var ledger = services.ledgers().open(site.address(), site.home());
    var changes =
        kind.logic()
            .lastBlueprint(ledger, kind.specType(), Outputs.NONE, account)
            .map(it -> line(ledger, Adoption.NOT_ASKED).preview(it, Step::planRemoval));
    return result(
        proposal,
        changes.orElse(List.of()),
        false,
        "removed: its deletionPolicy is Delete, which needs no approval");
  }

  private <S> Draft draft(KindType<S, ?> kind, String name, S spec) {
    var adoption = tenancy((CloudSpec) spec).adoption(kind.name(), (CloudSpec) spec);
    var outputs = Maps.toMap(kind.logic().references(spec), this::outputs);
    var live = references.find(new Reference(kind.name(), name));
    live.ifPresent(it -> checkFixed((CloudSpec) spec, (CloudSpec) it.getSpec(), it.status()));
    var site =
        Site.of(
            new ObjectKey(kind.name(), namespace, name),
            spec,
            outputs,
            live.map(it -> it.status().accountId()).orElse(null),
            services.ledgers());
    var ledger = services.ledgers().open(site.address(), site.home());
    return new Draft(
        kind.logic().blueprint(spec, Context.of(ledger, 0, outputs)), ledger, adoption);
  }

  /** The API server would refuse the edit, so there is no plan for it. */
  private static void checkFixed(CloudSpec spec, CloudSpec live, Status status) {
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

  private Outputs outputs(Reference reference) {
    return request.getSpec().objects().stream()
        .filter(
            it ->
                it.kind().equals(reference.kind())
                    && it.name().equals(reference.name())
                    && it.spec() != null
                    && !it.kind().equals("Account"))
        .findFirst()
        .map(proposal -> known(kindOf(proposal), proposal))
        .orElseGet(() -> references.outputs(reference));
  }

  private <S> Outputs known(KindType<S, ?> kind, Proposal proposal) {
    return draft(kind, proposal.name(), specOf(kind, proposal)).blueprint().known();
  }

  private Tenancy tenancy(CloudSpec spec) {
    var future = request.getSpec().newNamespace();
    var tenancy =
        (future == null ? references.tenancy(spec) : references.tenancy(spec, future.labels()))
            .orElseThrow(() -> Failure.temporary("Account " + spec.account() + " does not exist"));
    if (!tenancy.isAdmitted()) {
      throw tenancy.refusal();
    }
    return tenancy;
  }

  private static KindType<?, ?> kindOf(Proposal proposal) {
    if (!proposal.name().matches(Api.OBJECT_NAME)
        || proposal.name().length() > Api.MAX_NAME_LENGTH) {
      throw invalid("That is not an object's name");
    }
    return KindType.named(proposal.kind())
        .filter(KindType::isCloud)
        .orElseThrow(() -> invalid("Only the namespaced kinds can be planned"));
  }

  /** The API server has not checked a spec that arrives inside a request. */
  private static <S> S specOf(KindType<S, ?> kind, Proposal proposal) {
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
    var spec = Json.convert(tree, kind.specType());
    kind.checkSpec(spec);
    return spec;
  }

  private Line line(Ledger ledger, Adoption adoption) {
    return new Line(
        ledger,
        services.tools(),
        new Patience(services.clock()),
        new Orders(true, "", adoption),
        new Line.Observer() {});
  }

  private static Result result(
      Proposal proposal, List<Change> changes, boolean guarded, String note) {
    var held = changes.stream().filter(it -> guarded && it.needsApproval()).findFirst();
    var id =
        held.or(() -> changes.stream().filter(it -> !it.isEmpty()).findFirst())
            .map(Change::id)
            .orElse("");
    var actions =
        changes.stream().flatMap(it -> it.actions().stream()).map(Preview::planned).toList();
    return new Result(proposal.kind(), proposal.name(), id, held.isPresent(), actions, note, "");
  }

  private static PlanRequest.PlannedAction planned(Action action) {
    var fields =
        action.differences().stream()
            .map(
                it ->
                    new PlanRequest.PlannedField(
                        it.field(), it.before(), it.after(), it.forcesReplacement()))
            .toList();
    return new PlanRequest.PlannedAction(
        action.verb().word(), action.resource(), action.losesData(), fields);
  }

  private static Failure invalid(String why) {
    return Failure.permanent(Reason.InvalidSpec, why, "Mend the spec.");
  }
}
