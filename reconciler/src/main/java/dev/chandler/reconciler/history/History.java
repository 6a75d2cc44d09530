package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.manifests.ObjectKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about the objects that have had one name in one namespace. Its JSON is a stored
 * format: add to it, and migrate any other change.
 *
 * @param items oldest first
 * @param made how many entries have been made here
 * @param dropped how many entries have been dropped to keep within the {@link Bounds}
 * @param spec the {@link SpecFields} of the last spec that was seen
 * @param goneAt when the object was first known to have gone; null while it exists
 */
public record History(
    Key key,
    List<Item> items,
    int made,
    int dropped,
    Map<Fact, String> facts,
    Map<String, String> spec,
    List<Deleter> deleters,
    @Nullable String goneAt) {
  /**
   * Names a history. A later namespace with the same name has another UID, and so other histories.
   *
   * @param namespaceUid empty for a cluster-scoped object
   */
  public record Key(ObjectKey object, String namespaceUid) {}

  /** Each track has at most one open entry, which later reconciles add to. */
  enum Track {
    /** What the present spec asks for, or the deletion. */
    CHANGE,
    /** Drift, and other work that goes on while a change is held. */
    UPKEEP,
    ROTATION,
    /** A purge, or the forgetting of a record. */
    CLEANUP
  }

  /** What has been seen last, so that each change is recorded once. The names are stored. */
  enum Fact {
    UID,
    GENERATION,
    DELETING,
    THROWAWAY,
    PASSWORD_VERSION,
    /** A digest of the last value of the rotate annotation that a password has answered. */
    ROTATE_REQUEST,
    /** A digest of the basis that the open entry of {@link HistoryEntry.Event#Follow} leads to. */
    FOLLOWED,
    /** A digest of the differences that were reported last. */
    DIFFERENCES,
    MOVED_FROM,
    /** The namespace to which the resource has moved. */
    MOVED_TO,
    /** The UID of the CleanupRequest whose entry is open. */
    CLEANUP_REQUEST,
    /** Marks the substitute for a history that cannot be read. */
    UNREAD_SINCE
  }

  /**
   * An entry, and what only the recording needs of it.
   *
   * @param open null once nothing more can be added
   * @param past whether it is about an earlier resource, which has been destroyed or forgotten
   * @param revision of an object that others follow: the revision that the entry's edit has led to
   */
  record Item(HistoryEntry entry, @Nullable Track open, boolean past, @Nullable String revision) {
    Item with(HistoryEntry other) {
      return new Item(other, open, past, revision);
    }

    boolean hasApproval() {
      return !entry.approvals().isEmpty();
    }
  }

  /**
   * A user's attempt to delete the object, which the API server may yet have refused.
   *
   * @param at in seconds since the epoch
   */
  record Deleter(String uid, String user, long at) {}

  static History empty(Key key) {
    return new History(key, List.of(), 0, 0, Map.of(), Map.of(), List.of(), null);
  }

  public List<HistoryEntry> entries() {
    return items.stream().map(Item::entry).toList();
  }

  History withDeleters(List<Deleter> others) {
    return new History(key, items, made, dropped, facts, spec, others, goneAt);
  }

  /** Whether there is nothing to store. */
  boolean lacksContent() {
    return items.isEmpty() && deleters.isEmpty();
  }
}
