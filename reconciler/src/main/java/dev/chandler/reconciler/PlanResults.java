package dev.chandler.reconciler;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.Annotations;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.Status;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.reconciler.review.PlannedActions;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Converts the changes planned for an object into a result in a {@link PlanRequest}'s status. */
final class PlanResults {
  private PlanResults() {}

  /** The result for an object with no planned changes, and only a note. */
  static Result noting(Proposal proposal, String note) {
    return of(proposal, List.of(), false, note, List.of(), List.of());
  }

  /** The result for an object that would be deleted while its resources are retained. */
  static Result retained(Proposal proposal, Status status, String why) {
    var where =
        status.accountId() == null
            ? " in the cluster"
            : " in AWS account " + status.accountId() + ", " + status.region();
    var action =
        new PlanRequest.PlannedAction(
            PlanRequest.RETAIN, status.name() + where, false, List.of(), List.of());
    return new Result(
        proposal.kind(),
        proposal.name(),
        "",
        false,
        List.of(action),
        "removed: "
            + status.name()
            + " is retained, since "
            + why
            + ". Its data stays behind. If this is a rename, give the new object the annotation "
            + Annotations.MOVED_FROM,
        "",
        List.of());
  }

  /** The failure of an object that is planned against another, which could not be planned. */
  static Failure blockedBy(String kind, String name, String why) {
    return Failure.temporary("It cannot be planned until " + kind + " " + name + " can: " + why);
  }

  /** Works out something of an object that another refers to, and names it in any failure. */
  static <T> T onBehalfOf(Proposal referred, Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure failure) {
      throw blockedBy(referred.kind(), referred.name(), failure.advice());
    }
  }

  static Result failed(Proposal proposal, Failure failure) {
    return new Result(
        proposal.kind(), proposal.name(), "", false, List.of(), "", failure.advice(), List.of());
  }

  /**
   * The result for an object with these changes. It can need an approval only if {@code guarded} is
   * true.
   */
  static Result of(
      Proposal proposal,
      List<Change> changes,
      boolean guarded,
      String note,
      List<String> refusals,
      List<PlanRequest.Origin> origins) {
    var held = changes.stream().filter(it -> guarded && it.needsApproval()).findFirst();
    return holding(proposal, changes, held, note, refusals, origins);
  }

  /** The same, given the one of the changes that the Guard would hold, if any. */
  static Result holding(
      Proposal proposal,
      List<Change> changes,
      Optional<Change> held,
      String note,
      List<String> refusals,
      List<PlanRequest.Origin> origins) {
    var id =
        held.or(() -> changes.stream().filter(it -> !it.isEmpty()).findFirst())
            .map(Change::id)
            .orElse("");
    var actions =
        changes.stream().flatMap(it -> it.actions().stream()).map(PlannedActions::of).toList();
    return new Result(
        proposal.kind(),
        proposal.name(),
        id,
        held.isPresent(),
        actions,
        note,
        refusals.stream().distinct().map(it -> "It would stall: " + it).collect(joining("\n")),
        origins);
  }
}
