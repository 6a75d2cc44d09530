package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.reconciler.history.History.Fact;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What has been recorded in one history, and has yet to be stored. */
sealed interface Unsaved {
  /** Takes in more edits while the stored history cannot be read. */
  Unsaved with(List<Edit> more, Consumer<HistoryEntry> audit);

  /** What is to take the place of the stored history. */
  History replacing(History stored, Consumer<HistoryEntry> audit);

  /** A history that was read and edited, and could not be written. */
  record Unwritten(History history) implements Unsaved {
    @Override
    public Unsaved with(List<Edit> more, Consumer<HistoryEntry> audit) {
      return new Unwritten(Edit.applyAll(more, history, audit));
    }

    /** The webhook may have noted a deleter meanwhile. */
    @Override
    public History replacing(History stored, Consumer<HistoryEntry> audit) {
      return history.goneAt() == null ? history.withDeleters(stored.deleters()) : history;
    }
  }

  /**
   * The edits to a history that could not be read.
   *
   * @param substitute starts empty, is never stored, and gives the edits their audit lines
   */
  record Unread(History substitute, List<Edit> edits) implements Unsaved {
    /** Each edit keeps its reconcile's Ledger in memory. */
    private static final int MOST_EDITS = 20;

    static Unread since(Instant now, History.Key key) {
      var facts = Map.of(Fact.UNREAD_SINCE, now.toString());
      return new Unread(
          new History(key, List.of(), 0, 0, facts, Map.of(), List.of(), null), List.of());
    }

    @Override
    public Unsaved with(List<Edit> more, Consumer<HistoryEntry> audit) {
      return new Unread(
          Edit.applyAll(more, substitute, audit),
          Stream.concat(edits.stream(), more.stream())
              .skip(Math.max(0, edits.size() + more.size() - MOST_EDITS))
              .toList());
    }

    @Override
    public History replacing(History stored, Consumer<HistoryEntry> audit) {
      return Edit.applyAll(edits, stored, audit);
    }
  }
}
