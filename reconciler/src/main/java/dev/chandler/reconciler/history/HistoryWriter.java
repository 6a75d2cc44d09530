package dev.chandler.reconciler.history;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Striped;
import dev.chandler.api.HistoryEntry;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Edits histories, logs their news and stores them. What cannot be stored stays in a backlog, which
 * outlives the object. None of its methods fails.
 */
final class HistoryWriter {
  private static final int ATTEMPTS = 3;
  private static final int MOST_UNSAVED = 1000;

  /** After so many, a round of retries takes the store to be down. */
  private static final int MOST_FAILED_RETRIES = 3;

  private final HistoryStore store;
  private final InstantSource clock;
  private final Consumer<HistoryEntry> audit;
  private final Striped<Lock> locks = Striped.lazyWeakLock(1 << 16);
  private final Map<History.Key, Unsaved> backlog =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MOST_UNSAVED)
          .<History.Key, Unsaved>build()
          .asMap();

  HistoryWriter(HistoryStore store, InstantSource clock, Consumer<HistoryEntry> audit) {
    this.store = store;
    this.clock = clock;
    this.audit = audit;
  }

  void update(History.Key key, Consumer<HistoryDraft> change) {
    var _ = catchUp(key, List.of(new Edit(clock.instant(), change)));
  }

  /** Edits the stored history alone, and drops the edit if that fails. */
  void updateOnce(History.Key key, Consumer<HistoryDraft> change) {
    var _ = save(key, null, List.of(new Edit(clock.instant(), change)));
  }

  Set<History.Key> unsaved() {
    return Set.copyOf(backlog.keySet());
  }

  void retry() {
    var keys = new ArrayList<>(unsaved());
    // In a fixed order, a few damaged histories would hold up the others for ever.
    Collections.shuffle(keys);
    int failures = 0;
    for (int i = 0; i < keys.size() && failures < MOST_FAILED_RETRIES; i++) {
      failures += catchUp(keys.get(i), List.of()) ? 0 : 1;
    }
  }

  void discard(Predicate<History.Key> which) {
    backlog.keySet().removeIf(which);
  }

  /** Returns whether all is stored. */
  private boolean catchUp(History.Key key, List<Edit> edits) {
    var lock = locks.get(key);
    lock.lock();
    try {
      var left = save(key, backlog.get(key), edits);
      left.ifPresentOrElse(it -> backlog.put(key, it), () -> backlog.remove(key));
      return left.isEmpty();
    } finally {
      lock.unlock();
    }
  }

  /** Returns what could not be stored. */
  private Optional<Unsaved> save(History.Key key, @Nullable Unsaved before, List<Edit> edits) {
    var logged = new HashSet<HistoryEntry>();
    Consumer<HistoryEntry> log =
        it -> {
          if (logged.add(it)) {
            audit.accept(it);
          }
        };
    Optional<HistoryStore.Stored> stored;
    try {
      stored = store.read(key);
    } catch (RuntimeException unreadable) {
      Histories.warn(key, unreadable);
      Unsaved start =
          requireNonNullElseGet(before, () -> Unsaved.Unread.since(clock.instant(), key));
      return Optional.of(start.with(edits, log));
    }
    for (int attempt = 1; ; attempt++) {
      var present = stored.map(HistoryStore.Stored::history).orElse(History.empty(key));
      var next =
          Edit.applyAll(edits, before == null ? present : before.replacing(present, log), log);
      try {
        write(next, stored);
        return Optional.empty();
      } catch (RuntimeException failure) {
        try {
          stored = store.read(key);
        } catch (RuntimeException unreadable) {
          return unwritten(next, failure);
        }
        // The write may have taken effect although its reply was lost.
        if (isStored(next, stored)) {
          return Optional.empty();
        }
        if (attempt == ATTEMPTS) {
          return unwritten(next, failure);
        }
      }
    }
  }

  private static Optional<Unsaved> unwritten(History history, RuntimeException cause) {
    Histories.warn(history.key(), cause);
    return Optional.of(new Unsaved.Unwritten(history));
  }

  private void write(History next, Optional<HistoryStore.Stored> stored) {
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
}
