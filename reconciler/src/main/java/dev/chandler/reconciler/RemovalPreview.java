package dev.chandler.reconciler;

import com.google.common.collect.Streams;
import dev.chandler.api.Annotations;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Step;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.RemovalDecision.Destroy;
import dev.chandler.reconciler.RemovalDecision.DropLedger;
import dev.chandler.reconciler.RemovalDecision.Leave;
import dev.chandler.reconciler.RemovalDecision.NothingMade;
import dev.chandler.reconciler.RemovalDecision.Retain;
import dev.chandler.reconciler.RemovalDecision.RetainUnrecorded;
import dev.chandler.reconciler.RemovalDecision.Wait;
import dev.chandler.reconciler.RemovalDecision.Withdraw;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Shows what {@link RemovalRules} decides for an object that has been removed from the manifests,
 * or that is already being deleted.
 *
 * @param claimant the object of the same request that says it has moved from this one
 */
record RemovalPreview<S>(Deletion<S> deletion, Proposal proposal, Optional<ObjectKey> claimant) {
  /** The result for an object that has no resources, or does not exist. */
  static Result nothingMade(Proposal proposal) {
    return PlanResults.noting(proposal, subject(proposal) + ": it has nothing in the cloud");
  }

  private static String subject(Proposal proposal) {
    return proposal.spec() == null ? "removed" : "is being deleted";
  }

  Result result() {
    var decision = new RemovalRules<>(deletion).decide();
    return claimant
        .filter(_ -> deletion.stored().kind().isCloud())
        .map(it -> claimed(decision, it))
        .orElseGet(() -> show(decision, List.of()));
  }

  /** The claimant does not exist yet, so the deletion may come first and know nothing of it. */
  private Result claimed(RemovalDecision decision, ObjectKey successor) {
    return switch (decision) {
      case NothingMade _, DropLedger _, Leave _, RetainUnrecorded _ -> show(decision, List.of());
      case Retain _ -> moving(Optional.of(successor));
      case Wait wait -> claimed(wait.then().get(), successor);
      case Withdraw _ -> refusal("Its deletionPolicy is Delete", successor);
      case Destroy destroy ->
          refusal(
              destroy.isThrowaway() ? "It is throwaway" : "Its deletionPolicy is Delete",
              successor);
    };
  }

  private Result show(RemovalDecision decision, List<String> waits) {
    return switch (decision) {
      case NothingMade _, DropLedger _ -> nothingMade(proposal);
      case Leave leave ->
          moving(
              leave
                  .to()
                  .or(() -> new MoveIntent(deletion.stored().object()).to())
                  .or(() -> claimant));
      case Retain retain -> retained(retain.why());
      case RetainUnrecorded retain -> retained(retain.why());
      case Withdraw _ -> withdrawal();
      case Wait wait ->
          show(wait.then().get(), Stream.concat(waits.stream(), Stream.of(wait.until())).toList());
      case Destroy destroy ->
          deletion
              .prepare(destroy)
              .map(it -> destruction(it, destroy.isThrowaway(), waits))
              .orElseGet(() -> nothingMade(proposal));
    };
  }

  private Result moving(Optional<ObjectKey> to) {
    return PlanResults.noting(
        proposal,
        subject(proposal) + to.map(it -> ": its resource moves to " + it).orElse(": it has moved"));
  }

  private Result refusal(String cause, ObjectKey successor) {
    return PlanResults.failed(
        proposal,
        Failure.moveRefused(
            cause + ", so its resource would be destroyed if it went before " + successor + " came",
            "First apply it with the annotation " + Annotations.MOVE_TO + ": " + successor.name()));
  }

  private Result retained(String why) {
    return PlanResults.retained(proposal, deletion.stored().object().status(), why);
  }

  private Result withdrawal() {
    var environment = deletion.environment();
    var changes =
        deletion
            .prepareWithdrawal()
            .map(it -> it.preview(environment.names(), new Backoff(environment.clock())))
            .orElse(List.of());
    var retained = retained(Retention.ONLY_REPORTS);
    return changes.stream().allMatch(Change::isEmpty)
        ? retained
        : PlanResults.of(proposal, changes, false, retained.note(), List.of(), List.of());
  }

  private Result destruction(Blueprint blueprint, boolean isThrowaway, List<String> waits) {
    var pipeline = deletion.environment().planner(deletion.ledger(), Adoption.NOT_ASKED);
    var refusals = new ArrayList<String>();
    try {
      pipeline.checkRemovable(blueprint);
    } catch (Failure refusal) {
      refusals.add(refusal.advice());
    }
    var changes = pipeline.preview(blueprint, Preview.checking(Step::planRemoval, refusals));
    var held = held(blueprint, changes);
    if (isThrowaway && held.isPresent() && waits.isEmpty()) {
      return retained(ReasonsToRetain.HOLDS_OTHERS_DATA);
    }
    var when = waits.isEmpty() ? "" : ", once " + String.join(" and ", waits);
    return PlanResults.holding(
        proposal,
        changes,
        held.filter(_ -> !isThrowaway),
        subject(proposal) + when + ": " + cause(isThrowaway, held.isPresent()),
        refusals,
        List.of());
  }

  /** The Guard sees only the changes of the steps that guard their own removal. */
  private Optional<Change> held(Blueprint blueprint, List<Change> changes) {
    return Streams.zip(
            blueprint.steps(deletion.ledger().entry()).values().stream(),
            changes.stream(),
            (step, change) -> step.guardsRemoval() ? change : Change.NONE)
        .filter(Change::needsApproval)
        .findFirst();
  }

  private static String cause(boolean isThrowaway, boolean isHeld) {
    return isThrowaway
        ? "it is throwaway, so its data is destroyed with no approval and no snapshot"
            + (isHeld ? ", unless it holds that of an object which is retained" : "")
        : "its deletionPolicy is Delete" + (isHeld ? "" : ", which needs no approval");
  }
}
