package dev.chandler.reconciler.history;

import com.google.common.collect.Lists;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.manifests.ObjectKey;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and updates the histories of one installation. */
public final class Histories {
  private static final Logger LOG = LoggerFactory.getLogger(Histories.class);

  /** It is outside {@code dev.chandler}, so that no log level turns it off. */
  private static final Logger AUDIT = LoggerFactory.getLogger("audit");

  private static final int MOST_DELETERS = 5;

  private final HistoryStore store;
  private final LedgerKey key;
  private final InstantSource clock;
  private final HistoryWriter writer;

  /** The audit is given each entry whenever it is new or has changed, before that is stored. */
  public Histories(
      HistoryStore store, LedgerKey key, InstantSource clock, Consumer<HistoryEntry> audit) {
    this.store = store;
    this.key = key;
    this.clock = clock;
    this.writer = new HistoryWriter(store, clock, audit);
  }

  /** Histories whose audit lines go to the log. */
  public Histories(HistoryStore store, LedgerKey key, InstantSource clock) {
    this(store, key, clock, it -> AUDIT.info("{}", Json.write(it)));
  }

  HistoryStore store() {
    return store;
  }

  /** The key for the digests of secret values. */
  public LedgerKey key() {
    return key;
  }

  public InstantSource clock() {
    return clock;
  }

  public History read(History.Key name) {
    return store.read(name).map(HistoryStore.Stored::history).orElse(History.empty(name));
  }

  /** Another object's entries, or none if they cannot be read: one's own must not wait for them. */
  List<History.Item> itemsIfReadable(History.Key name) {
    try {
      return read(name).items();
    } catch (RuntimeException e) {
      warn(name, e);
      return List.of();
    }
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
    writer.updateOnce(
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

  /** Erases the history of a throwaway resource's former name, if that object has gone. */
  public void eraseFormerName(History.Key name) {
    update(
        name,
        history -> {
          if (history.isGone()) {
            history.erase();
          }
        });
  }

  /**
   * Edits a history, and stores it now or in a later {@link #retry}. This never fails. The edit may
   * be run several times, and on another thread.
   */
  void update(History.Key name, Consumer<HistoryDraft> edit) {
    writer.update(name, edit);
  }

  /** Those of an object's histories that have yet to be stored. */
  List<History.Key> unsaved(ObjectKey object) {
    return writer.unsaved().stream().filter(it -> it.object().equals(object)).toList();
  }

  /** Tries again to store what could not be. Call this regularly. */
  public void retry() {
    writer.retry();
  }

  /** Drops what has yet to be stored about objects that another process now records. */
  public void discard(Predicate<ObjectKey> objects) {
    writer.discard(it -> objects.test(it.object()));
  }

  static void warn(History.Key name, RuntimeException cause) {
    LOG.warn("The history of {} could not be read or stored: {}", name.object(), cause.toString());
  }
}
