package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.api.Status;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.List;

/** Adds the entries for what users have done to an object: its creation, edits and deletion. */
record ObjectEntries(StoredObject<?> stored, SpecFields fields) {
  private ObjectMeta metadata() {
    return stored.object().getMetadata();
  }

  boolean isKnownTo(HistoryDraft history) {
    return history.fact(Fact.UID).equals(metadata().getUid());
  }

  void addTo(HistoryDraft history) {
    var isNew = !isKnownTo(history);
    if (isNew) {
      new UnseenEnd(history).close(true);
      history.exists();
      history.note(Fact.UID, metadata().getUid());
      history.note(Fact.DELETING, "");
    }
    long seen = isNew ? 0 : Long.parseLong(history.fact(Fact.GENERATION));
    var wasDeleting = !history.fact(Fact.DELETING).isEmpty();
    var startsDeleting = stored.object().isMarkedForDeletion() && !wasDeleting;
    if (history.note(Fact.GENERATION, metadata().getGeneration().toString()) || isNew) {
      addEdit(history, isNew, wasDeleting, editorsSince(seen, startsDeleting));
    }
    if (startsDeleting) {
      history.note(Fact.DELETING, "true");
      history.allOpen().forEach(EntryDraft::abandon);
      history.open(Track.CHANGE, Event.Delete).askedBy = List.of(deleter(history));
    }
  }

  private void addEdit(
      HistoryDraft history, boolean isNew, boolean wasDeleting, List<String> editors) {
    var spec = fields.of(stored.written());
    var changes = SpecFields.changes(history.spec, spec);
    history.spec = spec;
    if (changes.isEmpty() && !isNew) {
      return;
    }
    var event = !isNew ? Event.Edit : isOlderThan(history) ? Event.Found : Event.Create;
    // Neither kind of edit asks for any work, so neither waits for any.
    var onlySteers =
        wasDeleting
            || (!isNew
                && changes.stream().allMatch(it -> it.field().equals("spec.suspend"))
                && changes.getFirst().after().equals("true"));
    var entry = onlySteers ? history.add(event) : history.open(Track.CHANGE, event);
    entry.askedBy = editors;
    entry.changes = changes;
    if (onlySteers) {
      entry.end(Result.Applied);
    }
  }

  /** A tenant may be able to write a status, but gains only another word for the entry by that. */
  private boolean isOlderThan(HistoryDraft history) {
    var status = stored.object().status();
    return status.is(Status.AVAILABLE)
        || (history.isSubstitute() && status.observedGeneration() != null);
  }

  /** A deletion takes a generation too, which has no stamp. */
  private List<String> editorsSince(long seen, boolean includesDeletion) {
    var stamps = new Stamps(metadata());
    long last = metadata().getGeneration();
    var editors = new ArrayList<String>();
    for (long each = Math.max(seen, last - Stamps.GENERATIONS) + 1; each <= last; each++) {
      stamps.ofGeneration(each).ifPresent(editors::add);
    }
    if (editors.size() < Math.max(1, last - seen - (includesDeletion ? 1 : 0))) {
      editors.addFirst(HistoryEntry.UNKNOWN);
    }
    return editors.stream().distinct().toList();
  }

  /** If two users tried at that time, nothing tells whose deletion the API server carried out. */
  private String deleter(HistoryDraft history) {
    var users =
        history.deleters.stream()
            .filter(it -> it.uid().equals(metadata().getUid()))
            .filter(it -> Stamps.isNear(it.at(), metadata().getDeletionTimestamp()))
            .map(History.Deleter::user)
            .toList();
    return users.size() == 1 ? users.getFirst() : HistoryEntry.UNKNOWN;
  }
}
