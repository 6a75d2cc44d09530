package dev.chandler.reconciler.quota;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.Striped;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.UnaryOperator;

/**
 * Reads and edits tallies. Each write is a compare-and-set, which is what keeps two objects from
 * taking the same room. The lock only saves them from repeating each other's work.
 */
public final class Tallies {
  private static final int MOST_ATTEMPTS = 5;

  private final TallyStore store;
  private final Striped<Lock> locks = Striped.lazyWeakLock(1 << 16);
  private final RecentTallies recent;

  public Tallies(TallyStore store, InstantSource clock) {
    this.store = store;
    this.recent = new RecentTallies(clock);
  }

  public ObjectKey keyOf(Tally.Id id) {
    return store.keyOf(id);
  }

  public Tally read(Tally.Id id) {
    return recent.decoded(id, store.read(id).map(TallyStore.Stored::text).orElse(""));
  }

  /** The same, but it may lack another process's writes of the last minute. So it gives no room. */
  public Tally readRecent(Tally.Id id) {
    return recent.find(id).orElseGet(() -> read(id));
  }

  /** The object whose Ledger has lately stopped a recount, which the next should try first. */
  public Optional<String> unreadable(Tally.Id id) {
    return recent.unreadable(id);
  }

  public void noteUnreadable(Tally.Id id, String name) {
    recent.noteUnreadable(id, name);
  }

  /**
   * Stores an edit, and returns its result. A tally with no shares is deleted.
   *
   * @param edit may be called several times
   */
  public Tally update(Tally.Id id, UnaryOperator<Tally> edit) {
    var lock = locks.get(id);
    lock.lock();
    try {
      for (int i = 0; i < MOST_ATTEMPTS; i++) {
        var stored = store.read(id);
        // Room is given only from a count that is stored, and not from one that is remembered.
        var before =
            stored
                .map(it -> recent.decoded(id, it.text()))
                .filter(it -> !it.shares().isEmpty())
                .orElse(Tally.NONE);
        var after = edit.apply(before);
        if (after.equals(before) || replace(id, stored, after)) {
          return after;
        }
      }
      throw Failure.temporary("Others keep changing the totals of namespace " + id.namespace());
    } finally {
      lock.unlock();
    }
  }

  /**
   * The same, but empty if another thread is editing this tally, which may take a whole recount.
   */
  public Optional<Tally> updateUnlessBusy(Tally.Id id, UnaryOperator<Tally> edit) {
    var lock = locks.get(id);
    if (!lock.tryLock()) {
      return Optional.empty();
    }
    try {
      return Optional.of(update(id, edit));
    } finally {
      lock.unlock();
    }
  }

  private boolean replace(Tally.Id id, Optional<TallyStore.Stored> stored, Tally tally) {
    var text = tally.shares().isEmpty() ? null : Json.write(tally);
    var isStored = false;
    try {
      isStored =
          (text == null && stored.isEmpty())
              || store.replace(id, text, stored.map(TallyStore.Stored::version).orElse(null));
      return isStored;
    } finally {
      if (isStored) {
        recent.remember(id, Strings.nullToEmpty(text), tally);
      } else {
        recent.forget(id);
      }
    }
  }
}
