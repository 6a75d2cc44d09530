package dev.chandler.core;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which plans may run. A plan that loses data or adopts a resource waits for an approval
 * that names the plan's id.
 *
 * <p>An approval is spent when its plan starts. The Guard then records in the Ledger what the
 * approval allowed, so that after a crash the rest of the same change needs no second approval.
 */
final class Guard {
  static final String SPENT = "approvals-spent";

  /** Used in place of the fingerprint of a step that is being removed. */
  static final String REMOVAL = "removal";

  static final String ALLOWED = "approved";

  /** The verbs that give an object a resource which it did not create. */
  private static final Set<Action.Verb> TAKING_OVER =
      Set.of(Action.Verb.ADOPT, Action.Verb.BIND, Action.Verb.INHERIT);

  private static final int ID_LENGTH = 12;
  private static final int MAX_DETAIL_LENGTH = 600;
  private static final int MAX_VALUE_LENGTH = 60;

  /**
   * The resources that an approval lets a step lose or adopt, while the step has this fingerprint.
   */
  private record Allowance(String fingerprint, List<String> resources) {}

  private final StepContext context;
  private final String fingerprint;

  Guard(StepContext context, String fingerprint) {
    this.context = context;
    this.fingerprint = fingerprint;
  }

  /**
   * Gives the change the id that users see. The id depends on the number of spent approvals, so it
   * is never reused once its approval has been spent.
   */
  Change identify(Change change) {
    if (change.isEmpty()) {
      return Change.NONE;
    }
    var isClusterWide = change.actions().stream().anyMatch(Action::needsClusterWideApproval);
    var id =
        Json.digest(List.of(change.id(), spent() + context.ledger().entry().forgottenApprovals()))
            .substring(0, ID_LENGTH);
    return new Change(isClusterWide ? Change.CLUSTER_WIDE + id : id, change.actions());
  }

  /**
   * Admits a change that has been through {@link #identify}, or returns the stall that says why it
   * is held.
   */
  Optional<Progress.Stalled> admit(
      Change change, String approval, StagePipeline.Observer observer) {
    var allowance =
        context
            .stored(ALLOWED)
            .map(it -> Json.read(it, Allowance.class))
            .filter(it -> it.fingerprint().equals(fingerprint));
    if (allowance.isEmpty()) {
      finished();
    }
    var grave = change.actions().stream().filter(Action::needsApproval).toList();
    var earlier = allowance.map(Allowance::resources).orElse(List.of());
    if (grave.stream()
        .allMatch(it -> earlier.contains(it.resource()) || earlier.contains(subjectOf(it)))) {
      return Optional.empty();
    }
    if (!change.id().equals(approval)) {
      return Optional.of(objection(change, grave));
    }
    observer.intends(context.ledger(), change, StagePipeline.Cause.APPROVAL);
    var allowed =
        Json.write(new Allowance(fingerprint, grave.stream().map(Guard::subjectOf).toList()));
    var spent = Integer.toString(spent() + 1);
    var takesOver = grave.stream().anyMatch(it -> TAKING_OVER.contains(it.verb()));
    context
        .ledger()
        .update(
            entry ->
                (takesOver ? entry.notThrowaway() : entry)
                    .withStored(context.stage(), ALLOWED, allowed)
                    .withStored(context.stage(), SPENT, spent));
    return Optional.empty();
  }

  /** An adoption that was approved as harmless must not go on to lose data. */
  private static String subjectOf(Action action) {
    return action.verb() == Action.Verb.ADOPT && !action.losesData()
        ? action.toString()
        : action.resource();
  }

  /** What an adoption would change besides Chandler's tags, as the end of a sentence. */
  private static String effectOfAdopting(Change change) {
    var differences = Differences.in(change.actions()).sentences(MAX_VALUE_LENGTH);
    return differences.isEmpty()
        ? ", and change nothing but Chandler's tags"
        : " and make it match this spec"
            + (change.actions().stream().anyMatch(Action::losesData)
                ? ", and so keep less data than now. "
                : ". ")
            + Ascii.truncate(String.join("; ", differences), MAX_DETAIL_LENGTH, "...");
  }

  /** Forgets what the last approval allowed. */
  void finished() {
    context.store(ALLOWED, null);
  }

  private int spent() {
    return context.stored(SPENT).map(Integer::parseInt).orElse(0);
  }

  /** With no basis in force, an earlier stage has applied its part of the spec. */
  private String effectSoFar() {
    return fingerprint.equals(REMOVAL) || context.ledger().entry().basisInForce().isPresent()
        ? Progress.Stalled.NOTHING_CHANGED
        : "None of this plan has run.";
  }

  private Progress.Stalled objection(Change change, List<Action> grave) {
    var address = context.ledger().address();
    var approve =
        "chandler approve %s%s/%s %s"
            .formatted(
                address.namespace().isEmpty() ? "" : "-n " + address.namespace() + " ",
                address.kind().toLowerCase(Locale.ROOT),
                address.name(),
                change.id());
    var what = grave.stream().map(Action::toString).collect(joining(" and "));
    if (grave.getFirst().verb() == Action.Verb.UPDATE
        && context.ledger().entry().inForce()
        && !fingerprint.equals(REMOVAL)
        && !context.stage().equals(LedgerEntry.OBJECT)) {
      return new Progress.Stalled(
          Reason.AwaitingApproval,
          "It has been changed outside Chandler, and going back to the spec would keep less data: "
              + Ascii.truncate(
                  grave.stream()
                      .map(it -> it.resource() + " " + it.differences())
                      .collect(joining("; ")),
                  MAX_DETAIL_LENGTH,
                  "..."),
          "To keep it as it is now, write that in the spec. To go back, run: " + approve,
          change);
    }
    return switch (grave.getFirst().verb()) {
      case RECREATE ->
          new Progress.Stalled(
              Reason.Vanished,
              "Something that held data has gone from the cloud, and the plan would "
                  + what
                  + " empty",
              "Restore it under the same name, or accept the loss with: " + approve,
              change);
      case ADOPT ->
          new Progress.Stalled(
              Reason.AwaitingApproval,
              "The plan would " + what + effectOfAdopting(change),
              "See the changes with chandler plan, and then run: " + approve,
              change);
      case BIND ->
          new Progress.Stalled(
              Reason.AwaitingApproval,
              "The plan would " + what + ", and so give this namespace its Secret",
              "Nothing changes in the cloud, since spec.drift is Report. To go on, run: " + approve,
              change);
      case RESTRICT ->
          new Progress.Stalled(
              Reason.AwaitingApproval,
              "The plan would " + what + ", and so cut off any client there that has no grant",
              "Give those clients theirs, and then run: " + approve,
              change);
      case OVERWRITE ->
          new Progress.Stalled(
              Reason.AwaitingApproval,
              "The plan would " + what + ", which Chandler did not set",
              effectSoFar() + " Undo the edit, or run: " + approve,
              change);
      case SWITCH ->
          new Progress.Stalled(
              Reason.AwaitingApproval,
              "The plan would "
                  + what
                  + ". Whatever has been written only to the present copy stays behind there",
              effectSoFar() + " Undo the edit, or run: " + approve,
              change);
      case INHERIT ->
          new Progress.Stalled(
              Reason.AwaitingApproval,
              "This namespace is new, and would " + what,
              "Give the object another name, or have someone who may approve in every namespace run: "
                  + approve,
              change);
      default ->
          new Progress.Stalled(
              Reason.AwaitingApproval,
              "The plan would "
                  + what
                  + (grave.getFirst().destroys()
                      ? ", and lose its data"
                      : ", and so keep less data than now"),
              effectSoFar()
                  + (fingerprint.equals(REMOVAL)
                      ? " To keep it, set spec.deletionPolicy to Retain"
                      : " Undo the edit")
                  + ", or run: "
                  + approve,
              change);
    };
  }
}
