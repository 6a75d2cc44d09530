package dev.chandler.reconciler.quota;

import com.google.common.util.concurrent.Striped;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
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

  public Tallies(TallyStore store) {
    this.store = store;
  }

  public ObjectKey keyOf(Tally.Id id) {
    return store.keyOf(id);
  }

  public Tally read(Tally.Id id) {
    return decoded(store.read(id));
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
        var before = decoded(stored);
        var after = edit.apply(before);
        var text = after.shares().isEmpty() ? null : Json.write(after);
        if (after.equals(before)
            || (text == null && stored.isEmpty())
            || store.replace(id, text, stored.map(TallyStore.Stored::version).orElse(null))) {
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

  private static Tally decoded(Optional<TallyStore.Stored> stored) {
    try {
      return stored.map(it -> Json.read(it.text(), Tally.class)).orElse(Tally.NONE);
    } catch (IllegalArgumentException countedAgain) {
      return Tally.NONE;
    }
  }
}
