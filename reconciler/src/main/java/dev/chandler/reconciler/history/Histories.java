package dev.chandler.reconciler.history;

import com.google.common.collect.Lists;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.manifests.ObjectKey;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and updates the histories of one installation.
 *
 * @param key for the digests of secret values
 * @param audit is given each entry whenever it is new or has changed, before that is stored
 */
public record Histories(
    HistoryStore store, LedgerKey key, InstantSource clock, Consumer<HistoryEntry> audit) {
  private static final Logger LOG = LoggerFactory.getLogger(Histories.class);

  /** It is outside {@code dev.chandler}, so that no log level turns it off. */
  private static final Logger AUDIT = LoggerFactory.getLogger("audit");

  private static final int ATTEMPTS = 3;
  private static final int MOST_DELETERS = 5;

  /** Histories whose audit lines go to the log. */
  public Histories(HistoryStore store, LedgerKey key, InstantSource clock) {
    this(store, key, clock, it -> AUDIT.info("{}", Json.write(it)));
  }

  public History read(History.Key name) {
    return store.read(name).map(HistoryStore.Stored::history).orElse(History.empty(name));
  }

  /**
   * An object's histories in all the namespaces that have had its namespace's name, oldest first.
   */
  public List<History> inAnyNamespace(ObjectKey object) {
    var found = new ArrayList<History>();
    store.forEach(
        Optional.of(object.namespace()),
        it -> {
          if (it.history().key().object().equals(object) && !it.history().items().isEmpty()) {
            found.add(it.history());
          }
        });
    found.sort(Comparator.comparing(it -> it.entries().getLast().time()));
    return found;
  }

  /**
   * Notes who is deleting an object. A deletion cannot carry a {@linkplain Stamps stamp}, so the
   * webhook calls this while the API server waits.
   */
  public void deleting(History.Key name, String uid, String user) {
    var deleter = new History.Deleter(uid, user, clock.instant().getEpochSecond());
    update(
        name,
        draft ->
            draft.deleters =
                Lists.reverse(
                    Stream.concat(
                            Stream.of(deleter),
                            draft.deleters.reversed().stream()
                                .filter(it -> it.uid().equals(uid) && !it.user().equals(user)))
                        .limit(MOST_DELETERS)
                        .toList()));
  }

  /** Edits a history for a caller that goes on whether or not that can be stored. */
  void update(History.Key name, Consumer<HistoryDraft> edit) {
    try {
      var _ = update(name, null, edit);
    } catch (RuntimeException e) {
      warn(name, e);
    }
  }

  /**
   * Edits a history, and stores it if that has changed anything. The edit may be run several times.
   *
   * @param unsaved what the last call returned, which takes the place of what is stored
   * @return the edited history if it could not be stored
   * @throws RuntimeException if the history could not be read, and so was not edited
   */
  Optional<History> update(
      History.Key name, @Nullable History unsaved, Consumer<HistoryDraft> edit) {
    var logged = new HashSet<HistoryEntry>();
    var stored = store.read(name);
    for (int attempt = 1; ; attempt++) {
      var present = stored.map(HistoryStore.Stored::history).orElse(History.empty(name));
      var draft =
          new HistoryDraft(
              unsaved == null ? present : unsaved.withDeleters(present.deleters()),
              clock.instant());
      edit.accept(draft);
      draft.news().stream().filter(logged::add).forEach(audit);
      var next = draft.build();
      try {
        save(next, stored);
        return Optional.empty();
      } catch (RuntimeException failure) {
        try {
          stored = store.read(name);
        } catch (RuntimeException unreadable) {
          warn(name, failure);
          return Optional.of(next);
        }
        // The write may have taken effect although its reply was lost.
        if (isStored(next, stored)) {
          return Optional.empty();
        }
        if (attempt == ATTEMPTS) {
          warn(name, failure);
          return Optional.of(next);
        }
      }
    }
  }

  private void save(History next, Optional<HistoryStore.Stored> stored) {
    if (isStored(next, stored)) {
      return;
    }
    if (next.lacksContent()) {
      store.delete(next.key(), stored.orElseThrow().version());
    } else {
      store.write(next, stored.map(HistoryStore.Stored::version).orElse(null));
    }
  }

  private static boolean isStored(History history, Optional<HistoryStore.Stored> stored) {
    return history.lacksContent()
        ? stored.isEmpty()
        : stored.filter(it -> it.history().equals(history)).isPresent();
  }

  static void warn(History.Key name, RuntimeException cause) {
    LOG.warn("The history of {} could not be recorded: {}", name.object(), cause.toString());
  }
}
