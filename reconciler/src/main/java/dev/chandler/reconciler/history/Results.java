package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.core.Json;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives the open entries the result of a reconcile. */
record Results(HistoryDraft history, Causes causes, Outcome outcome) {
  private boolean isDone() {
    return outcome.result() == Result.Applied;
  }

  /**
   * Records the result for an object that has not been deleted.
   *
   * @param isInForce whether all stages have run on the present spec
   * @param reports whether the object has {@code spec.drift: Report}
   */
  void ofReconcile(boolean isInForce, boolean reports) {
    var change = history.find(Track.CHANGE);
    if (isDone()) {
      change.ifPresent(
          it ->
              it.end(
                  reports && !it.hasActions()
                      ? Outcome.saying(Result.Reported, "Its spec.drift is Report")
                      : outcome));
      ofUpkeep();
    } else if (outcome.held() == null) {
      change.map(List::of).orElseGet(history::allOpen).forEach(it -> it.settle(outcome));
    } else if (isInForce) {
      // A held repair does not keep the rest from being applied.
      Stream.of(Track.CHANGE, Track.ROTATION)
          .flatMap(it -> history.find(it).stream())
          .forEach(it -> it.end(Result.Applied));
      causes.ofDrift().settle(outcome);
    } else {
      causes.ofBasis().orElseGet(causes::ofDrift).settle(outcome);
    }
  }

  /** Records the result of the work that does not depend on the present spec. */
  void ofUpkeep() {
    for (var entry : history.allOpen()) {
      if (entry.open == Track.CHANGE) {
        continue;
      }
      if (!isDone()) {
        entry.settle(outcome);
      } else if (entry.result() == Result.Held) {
        // Its plan was never approved, and is no longer needed.
        entry.abandon();
      } else {
        entry.end(outcome);
      }
    }
  }

  /**
   * Records the result for a deleted object.
   *
   * @param retained why the resources are kept, if they are
   * @param mayBeThrowaway whether the object would have been marked, had it created anything
   */
  void ofRemoval(Optional<String> retained, boolean mayBeThrowaway) {
    var entry = history.find(Track.CHANGE).orElse(null);
    if (entry == null) {
      return;
    }
    if (!isDone()) {
      entry.settle(outcome);
      return;
    }
    entry.end(
        retained
            .map(it -> Outcome.saying(Result.Retained, "Nothing was destroyed, since " + it))
            .orElse(outcome));
    history.gone();
    // A throwaway resource that was renamed has taken its entries along, and is still throwaway.
    var isKept = retained.isPresent() && !history.fact(Fact.MOVED_TO).equals(history.namespace());
    var isThrowaway =
        !history.fact(Fact.THROWAWAY).isEmpty() || (mayBeThrowaway && !history.hasActions());
    if (isThrowaway && !isKept) {
      history.erase();
    } else if (retained.isEmpty() && entry.hasActions()) {
      history.endResource();
    }
  }

  /** Adds an entry if the differences that a survey has found are news. */
  static void ofSurvey(HistoryDraft history, List<String> differences) {
    if (history.note(Fact.DIFFERENCES, differences.isEmpty() ? "" : Json.digest(differences))
        && !differences.isEmpty()) {
      var entry = history.add(Event.Drift);
      entry.differences = differences;
      entry.end(Result.Reported);
    }
  }
}
