package dev.chandler.core;

import java.util.List;
import java.util.Optional;

/**
 * Remembers drift that a repair did not remove, so that it is reported once and not applied again
 * at every drift check. Some providers and OpenTofu modules show such a difference for ever.
 */
record DriftRepairs(StepContext context) {
  private static final String FUTILE = "futile-repair";

  boolean isKnownFutile(Change change) {
    return !change.isEmpty() && context.stored(FUTILE).equals(Optional.of(digest(change)));
  }

  /**
   * Plans again after a repair. Returns the remaining change if the repair already tried to make
   * all of it.
   */
  Optional<Change> verify(Step step, Change repaired) {
    if (repaired.actions().stream()
        .noneMatch(it -> it.verb() == Action.Verb.UPDATE || it.verb() == Action.Verb.REPLACE)) {
      return Optional.empty();
    }
    try (var again = step.plan(context.asRoutine())) {
      var left = Optional.of(again.change()).filter(it -> isLeftOf(repaired, it));
      context.store(FUTILE, left.map(DriftRepairs::digest).orElse(null));
      return left;
    } catch (Failure leftToTheNextCheck) {
      return Optional.empty();
    }
  }

  void forget() {
    context.store(FUTILE, null);
  }

  static Outputs note(StepContext context, Change change) {
    return Outputs.note(
        "futile/" + context.stage(),
        "Chandler repaired this difference, but it came back, and is now left alone: "
            + change.summary());
  }

  private static boolean isLeftOf(Change repaired, Change left) {
    return !left.isEmpty() && !left.needsApproval() && goals(repaired).containsAll(goals(left));
  }

  /**
   * The actions and their desired values. The current values are left out, because they differ on
   * every plan if an OpenTofu module uses the time.
   */
  private static List<String> goals(Change change) {
    return change.actions().stream()
        .map(
            action ->
                action.verb()
                    + " "
                    + action.resource()
                    + action.differences().stream()
                        .map(it -> it.field() + "=" + it.after())
                        .toList())
        .toList();
  }

  private static String digest(Change change) {
    return Json.digest(change.actions());
  }
}
