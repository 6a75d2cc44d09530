package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Json;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A history that is being edited. It does no I/O. */
final class HistoryDraft {
  private static final int ID_LENGTH = 12;

  private final History base;
  private final String now;
  private final Map<Fact, String> facts;

  /** The entries that can no longer be edited, by id. */
  private final Map<String, History.Item> closed = new HashMap<>();

  private final List<EntryDraft> drafts = new ArrayList<>();

  /** The ids of all entries, oldest first. */
  private final List<String> order = new ArrayList<>();

  private int made;
  private boolean erased;
  private @Nullable String goneAt;

  Map<String, String> spec;
  List<History.Deleter> deleters;

  HistoryDraft(History base, Instant now) {
    this.base = base;
    this.now = now.truncatedTo(ChronoUnit.SECONDS).toString();
    facts = new HashMap<>(base.facts());
    made = base.made();
    goneAt = base.goneAt();
    spec = base.spec();
    deleters = base.deleters();
    for (var item : base.items()) {
      order.add(item.entry().id());
      if (item.open() == null) {
        closed.put(item.entry().id(), item);
      } else {
        drafts.add(new EntryDraft(item, this.now));
      }
    }
  }

  String namespace() {
    return base.key().object().namespace();
  }

  /** What has been seen last; empty if nothing has. */
  String fact(Fact fact) {
    return facts.getOrDefault(fact, "");
  }

  /** Records what has been seen, and says whether that is news. Empty text removes the fact. */
  boolean note(Fact fact, String value) {
    var isNews = !fact(fact).equals(value);
    facts.compute(fact, (_, _) -> value.isEmpty() ? null : value);
    return isNews;
  }

  Optional<EntryDraft> find(Track track) {
    return drafts.stream().filter(it -> it.open == track).findFirst();
  }

  /** The open entries of the object's own reconciles. */
  List<EntryDraft> allOpen() {
    return drafts.stream().filter(it -> it.open != null && it.open != Track.CLEANUP).toList();
  }

  /** Starts an entry, in place of the track's open one. */
  EntryDraft open(Track track, HistoryEntry.Event event) {
    find(track).ifPresent(EntryDraft::abandon);
    var entry = add(event);
    entry.open = track;
    return entry;
  }

  /** Adds an entry that no later reconcile adds to. */
  EntryDraft add(HistoryEntry.Event event) {
    // A substitute counts from the start again, and must not repeat the ids of stored entries.
    var series = fact(Fact.UID) + fact(Fact.UNREAD_SINCE);
    var id = Json.digest(List.of(base.key(), series, ++made)).substring(0, ID_LENGTH);
    var entry = new EntryDraft(id, base.key().object().toString(), event, now);
    drafts.add(entry);
    order.add(id);
    return entry;
  }

  /** Takes in the entries that a resource has had under its former name, ahead of the open ones. */
  void inherit(List<History.Item> items) {
    int at = drafts.stream().mapToInt(it -> order.indexOf(it.id())).min().orElse(order.size());
    for (var item : items) {
      var copy = new EntryDraft(item, now);
      copy.abandon();
      if (!order.contains(copy.id())) {
        closed.put(copy.id(), copy.build());
        order.add(at++, copy.id());
      }
    }
  }

  /**
   * Records that the resource has been destroyed or forgotten, so that its name may get another.
   */
  void endResource() {
    drafts.forEach(it -> it.past |= it.open == null);
    closed.replaceAll((_, it) -> new History.Item(it.entry(), null, true, it.revision()));
    forgetResource();
  }

  /** Whether anything has ever been done in the cloud for the present resource. */
  boolean hasActions() {
    return drafts.stream().anyMatch(EntryDraft::hasActions)
        || closed.values().stream().anyMatch(it -> !it.past() && !it.entry().actions().isEmpty());
  }

  /** Leaves no record of the present resource. Its entries still go to the audit log. */
  void erase() {
    erased = true;
    facts.clear();
    spec = Map.of();
    deleters = List.of();
  }

  /** Forgets what has been seen of a resource that the name no longer has. */
  void forgetResource() {
    List.of(Fact.PASSWORD_VERSION, Fact.ROTATE_REQUEST, Fact.DIFFERENCES, Fact.MOVED_FROM)
        .forEach(facts::remove);
  }

  /** Whether this only gives audit lines, in place of a history that cannot be read. */
  boolean isSubstitute() {
    return facts.containsKey(Fact.UNREAD_SINCE);
  }

  boolean isGone() {
    return goneAt != null;
  }

  void exists() {
    goneAt = null;
  }

  /** Starts the time after which the history expires. */
  void gone() {
    allOpen().forEach(EntryDraft::abandon);
    goneAt = now;
    spec = Map.of();
  }

  /** Keeps the history of an object that has gone for its whole time again. */
  void restartExpiry() {
    goneAt = goneAt == null ? null : now;
  }

  /** The entries that are new, or have changed. */
  List<HistoryEntry> news() {
    var known = base.entries();
    return drafts.stream().map(it -> it.build().entry()).filter(it -> !known.contains(it)).toList();
  }

  History build() {
    var byId = new HashMap<>(closed);
    drafts.forEach(it -> byId.put(it.id(), it.build()));
    var all =
        order.stream()
            .flatMap(it -> Optional.ofNullable(byId.get(it)).stream())
            .filter(it -> it.past() || !erased)
            .toList();
    var kept = all.equals(base.items()) ? all : Bounds.fit(all);
    return new History(
        base.key(),
        kept,
        made,
        base.dropped() + all.size() - kept.size(),
        Map.copyOf(facts),
        spec,
        deleters,
        goneAt);
  }
}
