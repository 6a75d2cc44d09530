package dev.chandler.operator.reconcile;

import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import java.util.List;

/** Puts the changes that were planned for an object as a request's status has them. */
final class PlanResults {
  private PlanResults() {}

  /** Of an object for which nothing was planned. */
  static Result noting(Proposal proposal, String note) {
    return of(proposal, List.of(), false, note, List.of());
  }

  static Result failed(Proposal proposal, Failure failure) {
    return new Result(
        proposal.kind(), proposal.name(), "", false, List.of(), "", failure.advice(), List.of());
  }

  /** Only a change that is guarded waits for an approval. */
  static Result of(
      Proposal proposal,
      List<Change> changes,
      boolean guarded,
      String note,
      List<PlanRequest.Origin> origins) {
    var held = changes.stream().filter(it -> guarded && it.needsApproval()).findFirst();
    var id =
        held.or(() -> changes.stream().filter(it -> !it.isEmpty()).findFirst())
            .map(Change::id)
            .orElse("");
    var actions =
        changes.stream().flatMap(it -> it.actions().stream()).map(PlanResults::planned).toList();
    return new Result(
        proposal.kind(), proposal.name(), id, held.isPresent(), actions, note, "", origins);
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
}
