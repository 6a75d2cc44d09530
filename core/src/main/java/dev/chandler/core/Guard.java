package dev.chandler.core;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.function.Predicate;

/** Decides which plans may run unattended. */
final class Guard {
  private Guard() {}

  static Optional<Progress.Stalled> objection(Change change) {
    var vanished =
        describe(change, action -> action.verb() == Action.Verb.RECREATE && action.losesData());
    if (!vanished.isEmpty()) {
      return Optional.of(
          new Progress.Stalled(
              Reason.Vanished,
              "Something that held data has gone from the cloud, and the plan would "
                  + vanished
                  + " empty",
              "Restore it under the same name.",
              change));
    }
    var destroyed = describe(change, Action::destroys);
    if (!destroyed.isEmpty()) {
      return Optional.of(
          new Progress.Stalled(
              Reason.DestructivePlan,
              "The plan would " + destroyed + ", so none of it was applied",
              "Undo the edit.",
              change));
    }
    return Optional.empty();
  }

  private static String describe(Change change, Predicate<Action> which) {
    return change.actions().stream().filter(which).map(Action::toString).collect(joining(" and "));
  }
}
