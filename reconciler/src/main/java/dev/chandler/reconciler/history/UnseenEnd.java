package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import java.util.List;
import java.util.Optional;

/**
 * Closes the history of an object that has gone with its end unrecorded. Its finalizer may have
 * been removed by hand, or its last entries lost, so nothing is known of its resources.
 */
record UnseenEnd(HistoryDraft history) {
  /**
   * Changes nothing if the end has been recorded.
   *
   * @param namespaceIsLeft false if the object's namespace has gone too
   */
  void close(boolean namespaceIsLeft) {
    if (history.fact(Fact.UID).isEmpty() || history.isGone()) {
      return;
    }
    var deleter = deleter();
    // A history that has been restored from another cluster also names UIDs that are not here.
    var wasDeleted = history.namespace().isEmpty() ? deleter.isPresent() : namespaceIsLeft;
    if (wasDeleted && history.note(Fact.DELETING, "true")) {
      history.open(Track.CHANGE, Event.Delete).askedBy =
          List.of(deleter.orElse(HistoryEntry.UNKNOWN));
    }
    history
        .find(Track.CHANGE)
        .filter(it -> it.event == Event.Delete && it.result() == Result.Pending)
        .ifPresent(it -> it.message = "It has gone, and its end was not recorded");
    history.gone();
  }

  /** Whoever tried last, since the API server carried out none of the earlier attempts. */
  private Optional<String> deleter() {
    var attempts =
        history.deleters.stream().filter(it -> it.uid().equals(history.fact(Fact.UID))).toList();
    return attempts.stream()
        .filter(it -> attempts.getLast().at() - it.at() <= Stamps.SLACK.toSeconds())
        .map(History.Deleter::user)
        .reduce((_, _) -> HistoryEntry.UNKNOWN);
  }
}
