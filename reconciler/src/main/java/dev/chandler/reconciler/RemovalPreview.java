package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.api.Annotations;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Step;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Plans the deletion of an object that has been removed from the manifests, or that is already
 * being deleted.
 */
record RemovalPreview(
    Preview preview, PlanProposals proposals, ClusterObjects cluster, Environment environment) {
  <S> Result result(KindType<S, ?> kind, Proposal proposal) {
    var live = cluster.declared(kind, proposal.name()).orElse(null);
    var what = proposal.spec() == null ? "removed" : "is being deleted";
    if (live == null
        || !(live.getSpec() instanceof ManagedSpec liveSpec)
        || (liveSpec instanceof PlacedSpec ? live.status().accountId() : live.status().name())
            == null) {
      return PlanResults.noting(proposal, what + ": it has nothing in the cloud");
    }
    var successor =
        new MoveIntent(live)
            .to()
            .or(() -> proposals.claimantOf(ObjectKey.of(live)))
            .filter(_ -> kind.isCloud());
    var mayBeThrowaway = live.status().throwaway() != null;
    var isKept =
        new MoveIntent(live).to().isPresent()
            || (liveSpec.deletionPolicy() == DeletionPolicy.Retain && !mayBeThrowaway);
    if (live.status().hasReason(Reason.Moved.name()) || (successor.isPresent() && isKept)) {
      return PlanResults.noting(
          proposal,
          what + successor.map(it -> ": its resource moves to " + it).orElse(": it has moved"));
    }
    if (successor.isPresent()) {
      return PlanResults.failed(
          proposal,
          Failure.moveRefused(
              (mayBeThrowaway ? "It is throwaway" : "Its deletionPolicy is Delete")
                  + ", so its resource would be destroyed if it went before "
                  + successor.get()
                  + " came",
              "First apply it with the annotation "
                  + Annotations.MOVE_TO
                  + ": "
                  + successor.get().name()));
    }
    // A deletion that has begun still honours an edit of the spec, such as setting forceDestroy.
    var edited =
        Optional.of(proposal)
            .filter(it -> it.spec() != null)
            .map(it -> proposals.layersOf(kind, it));
    var spec = edited.map(it -> (ManagedSpec) it.spec()).orElse(liveSpec);
    if (spec.deletionPolicy() == DeletionPolicy.Retain && !mayBeThrowaway) {
      return PlanResults.retained(proposal, live.status(), Retention.BY_POLICY);
    }
    var account =
        spec instanceof PlacedSpec placed
            ? preview.admittingAccount(placed)
            : Map.<Reference, Outputs>of();
    var ledger =
        LedgerLocation.of(
                environment.ledgers(), ObjectKey.of(live), spec, account, live.status().accountId())
            .open()
            .draft();
    var written =
        edited
            .map(SpecLayers::written)
            .or(() -> environment.api().fetch(kind, ObjectKey.of(live)).map(StoredObject::written))
            .orElse(MissingNode.getInstance());
    new ThrowawayMark<>(kind, kind.specType().cast(spec), written, cluster).dropIfKept(ledger);
    if (spec.deletionPolicy() == DeletionPolicy.Retain && !ledger.entry().isThrowaway()) {
      return PlanResults.retained(proposal, live.status(), Retention.BY_POLICY);
    }
    Retention.migrate(ledger, kind);
    var kept = new Retention(live, written).reasonToKeep(ledger.entry());
    if (kept.isPresent()) {
      return PlanResults.retained(proposal, live.status(), kept.get());
    }
    if (ReportableSpec.reports(spec)) {
      var withdrawals =
          ReportedWithdrawal.atDeletion(kind, ledger, account)
              .map(it -> it.preview(environment.names(), new Backoff(environment.clock())))
              .orElse(List.of());
      var retained = PlanResults.retained(proposal, live.status(), Retention.ONLY_REPORTS);
      return withdrawals.stream().allMatch(Change::isEmpty)
          ? retained
          : PlanResults.of(proposal, withdrawals, false, retained.note(), List.of(), List.of());
    }
    var pinning = preview.usersOf(ObjectKey.of(live), spec).pinning(ledger.entry());
    var needed = Users.reasonToKeep(pinning);
    if (needed.isPresent()) {
      return PlanResults.retained(proposal, live.status(), needed.get());
    }
    var when =
        pinning.stream()
            .findFirst()
            .map(it -> ", once " + it.address().describe() + " no longer needs it")
            .orElse("");
    return RemovalBlueprint.of(kind, written, ledger, account)
        .map(it -> destruction(proposal, it, ledger, what + when))
        .orElse(PlanResults.noting(proposal, what + ": it has nothing in the cloud"));
  }

  private Result destruction(Proposal proposal, Blueprint blueprint, Ledger ledger, String what) {
    var pipeline = preview.pipeline(ledger, Adoption.NOT_ASKED);
    var refusals = new ArrayList<String>();
    try {
      pipeline.checkRemovable(blueprint);
    } catch (Failure refusal) {
      refusals.add(refusal.advice());
    }
    var changes = pipeline.preview(blueprint, Preview.checking(Step::planRemoval, refusals));
    var guarded = blueprint.steps(ledger.entry()).values().stream().anyMatch(Step::guardsRemoval);
    return PlanResults.of(
        proposal,
        changes,
        guarded && !ledger.entry().isThrowaway(),
        ledger.entry().isThrowaway()
            ? what
                + ": it is throwaway, so its data is destroyed with no approval and no snapshot"
                + (guarded ? ", unless it holds that of an object which is retained" : "")
            : what
                + ": its deletionPolicy is Delete"
                + (guarded ? "" : ", which needs no approval"),
        refusals,
        List.of());
  }
}
