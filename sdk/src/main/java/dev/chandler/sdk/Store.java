package dev.chandler.sdk;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A map of strings that belongs to one capability and is shared by its replicas. The map is kept in
 * a Secret, so it holds at most 1 MiB.
 *
 * <p>A write returns once it is stored, and later reads on the same replica see it. Other replicas
 * learn of the write through a watch, so their reads can be stale. When a write depends on the
 * current value, use {@link #compareAndSet} or {@link #update}.
 *
 * <p>Writes during a dry run are visible only to that request. With no cluster, the map is kept in
 * memory.
 */
public final class Store {
  private static final ScopedValue<Map<Store, Backend>> DRY_RUN = ScopedValue.newInstance();

  private final List<Consumer<Map<String, String>>> subscribers = new CopyOnWriteArrayList<>();
  private volatile Backend backend = new Memory(Map.of(), this::announce);

  /**
   * Where a runtime keeps the entries.
   *
   * @hidden
   */
  public interface Backend {
    /** Returns the latest entries that this replica knows of. */
    Map<String, String> read();

    /** Changes the stored entries atomically. The function may be called more than once. */
    Map<String, String> update(UnaryOperator<Map<String, String>> change);
  }

  Store() {}

  /**
   * Runs work, and afterwards discards its writes to every store. Only runtimes call this.
   *
   * @hidden
   */
  public static <T> T withoutWrites(Supplier<T> work) {
    return ScopedValue.where(DRY_RUN, new ConcurrentHashMap<>()).call(work::get);
  }

  /** Returns the latest value that this replica knows of, without calling the API server. */
  public Optional<String> get(String key) {
    return Optional.ofNullable(entries().get(key));
  }

  /** Returns a snapshot of all entries. */
  public Map<String, String> entries() {
    return backend().read();
  }

  /**
   * Sets a value, and returns once it is stored. If the store would exceed 1 MiB, this method
   * throws and changes nothing.
   */
  public void put(String key, String value) {
    backend().update(all -> with(all, key, Objects.requireNonNull(value)));
  }

  /** Removes a key, if it is there. */
  public void remove(String key) {
    backend().update(all -> with(all, key, null));
  }

  /** Removes every key from this capability's store. */
  public void clear() {
    backend().update(_ -> Map.of());
  }

  /**
   * Writes a value only if the stored value equals {@code expected}. The comparison and the write
   * are atomic across replicas.
   *
   * @param expected null if the key must be absent
   * @param value null to remove the key
   * @return whether the stored value was as expected
   */
  public boolean compareAndSet(String key, @Nullable String expected, @Nullable String value) {
    var matched = new AtomicBoolean();
    backend()
        .update(
            all -> {
              matched.set(Objects.equals(all.get(key), expected));
              return matched.get() ? with(all, key, value) : all;
            });
    return matched.get();
  }

  /**
   * Changes one value atomically, and returns the new value.
   *
   * @param initial the value that the function receives if the key is absent
   * @param change computes the new value; it may be called more than once
   */
  public String update(String key, String initial, UnaryOperator<String> change) {
    return backend()
        .update(all -> with(all, key, change.apply(all.getOrDefault(key, initial))))
        .getOrDefault(key, initial);
  }

  /**
   * Calls the subscriber with all entries after each change, whichever replica made the change. Run
   * the returned {@code Runnable} to unsubscribe.
   */
  public Runnable subscribe(Consumer<Map<String, String>> subscriber) {
    subscribers.add(subscriber);
    return () -> subscribers.remove(subscriber);
  }

  /**
   * Keeps the entries in another backend from now on. Only runtimes call this.
   *
   * @hidden
   */
  public void keepIn(Backend elsewhere) {
    backend = elsewhere;
  }

  /**
   * Notifies the subscribers of a change. Only runtimes call this.
   *
   * @hidden
   */
  public void announce(Map<String, String> entries) {
    subscribers.forEach(it -> it.accept(entries));
  }

  private Backend backend() {
    return DRY_RUN.isBound()
        ? DRY_RUN.get().computeIfAbsent(this, _ -> new Memory(backend.read(), _ -> {}))
        : backend;
  }

  private static Map<String, String> with(
      Map<String, String> entries, String key, @Nullable String value) {
    var changed = new HashMap<>(entries);
    changed.compute(key, (_, _) -> value);
    return Map.copyOf(changed);
  }

  private static final class Memory implements Backend {
    private final AtomicReference<Map<String, String>> entries;
    private final Consumer<Map<String, String>> changed;

    Memory(Map<String, String> initial, Consumer<Map<String, String>> changed) {
      this.entries = new AtomicReference<>(initial);
      this.changed = changed;
    }

    @Override
    public Map<String, String> read() {
      return Objects.requireNonNull(entries.get());
    }

    @Override
    public synchronized Map<String, String> update(UnaryOperator<Map<String, String>> change) {
      var next = change.apply(read());
      if (!next.equals(entries.getAndSet(next))) {
        changed.accept(next);
      }
      return next;
    }
  }
}
