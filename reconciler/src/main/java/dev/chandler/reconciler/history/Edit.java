package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** A change to a history. It may be made several times, and long after its time. */
record Edit(Instant time, Consumer<HistoryDraft> change) {
  /**
   * Makes each edit in turn. One that fails is left out, so that it holds up no later one.
   *
   * @param audit is given each entry that an edit has added or changed
   */
  static History applyAll(List<Edit> edits, History start, Consumer<HistoryEntry> audit) {
    var history = start;
    for (var edit : edits) {
      try {
        var draft = new HistoryDraft(history, edit.time());
        edit.change().accept(draft);
        draft.news().forEach(audit);
        history = draft.build();
      } catch (RuntimeException e) {
        Histories.warn(start.key(), e);
      }
    }
    return history;
  }
}
