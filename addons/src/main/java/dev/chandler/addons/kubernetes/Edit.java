package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An action on one object, and the call that carries it out.
 *
 * @param losses the data that Kubernetes deletes as a result
 * @param overwrites whether an apply of the object would be refused, or could not remove a field,
 *     until this edit is made
 */
public record Edit(Action action, List<Action> losses, boolean overwrites, Runnable call) {
  /**
   * Returns the edit that makes an object match the wanted one, based on a server-side dry run.
   * Fields that only other managers have set are left alone, unless they make the apply invalid.
   */
  public static Optional<Edit> toMatch(
      Kube kube,
      JsonNode wanted,
      Optional<ObjectNode> live,
      String manager,
      Predicate<String> isSecret) {
    var id = ObjectId.of(wanted);
    Runnable apply = () -> kube.apply(wanted, manager);
    if (live.isEmpty()) {
      return Optional.of(
          new Edit(
              new Action(
                  Action.Verb.CREATE,
                  id.toString(),
                  false,
                  List.of(),
                  ObjectReview.ofCreating(wanted)),
              new DataLoss(kube).ofChanging(id.blank(), wanted),
              false,
              apply));
    }
    var overwrite = new Overwrite(kube, wanted, live.get(), manager);
    return switch (kube.tryApply(wanted, manager)) {
      case Kube.DryRun.Accepted(var after) when overwrite.isUnfinished() ->
          Optional.of(overwrite.finishing(after, isSecret));
      case Kube.DryRun.Accepted(var after) ->
          Optional.of(changing(kube, live.get(), after, isSecret, apply))
              .filter(it -> !it.action().differences().isEmpty());
      case Kube.DryRun.Invalid(var refusal) ->
          Optional.of(
              overwrite
                  .edit(isSecret)
                  .map(it -> new Edit(it.action(), it.losses(), true, it.call()))
                  .orElseThrow(() -> refusal));
    };
  }

  static Edit changing(
      Kube kube, JsonNode live, JsonNode after, Predicate<String> isSecret, Runnable call) {
    return new Edit(
        new Action(
            Action.Verb.UPDATE,
            ObjectId.of(live).toString(),
            false,
            ObjectDiff.between(live, after, isSecret),
            ObjectReview.ofChanging(live, after)),
        new DataLoss(kube).ofChanging(live, after),
        false,
        call);
  }

  static Edit deleting(Kube kube, JsonNode live) {
    return new Edit(
        new Action(
            Action.Verb.DELETE,
            ObjectId.of(live).toString(),
            new DataLoss(kube).ofDeleting(live),
            List.of(),
            ObjectReview.ofDeleting(live)),
        List.of(),
        false,
        () -> kube.delete(live));
  }

  public Edit as(Action.Verb verb, boolean losesData) {
    var gap = verb == Action.Verb.REPLACE ? Set.of(Impact.INTERRUPTS_SERVICE) : Set.<Impact>of();
    return new Edit(
        new Action(verb, action.resource(), losesData, action.differences())
            .marked(Sets.union(action.review().impacts(), gap)),
        losses,
        overwrites,
        call);
  }

  public boolean needsApproval() {
    return action.needsApproval() || !losses.isEmpty();
  }

  public static List<Action> actions(List<Edit> edits) {
    return edits.stream()
        .flatMap(it -> Stream.concat(Stream.of(it.action()), it.losses().stream()))
        .toList();
  }

  /** Makes the edits in order, and stops at the first that fails. */
  public static void make(List<Edit> edits) {
    edits.forEach(it -> it.call().run());
  }
}
