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
 * A capability's own map of strings, shared by its replicas and kept in a Secret, so 1 MiB in all.
 *
 * <p>A write returns once it is stored, and reads on that replica see it from then on. Other
 * replicas hear of it through a watch, so decide with {@link #compareAndSet} or {@link #update}.
 * During a dry run, writes are seen by that request alone. With no cluster it is kept in memory.
 */
public final class Store {
  private static final ScopedValue<Map<Store, Backend>> REHEARSAL = ScopedValue.newInstance();

  private final List<Consumer<Map<String, String>>> subscribers = new CopyOnWriteArrayList<>();
  private volatile Backend backend = new Memory(Map.of(), this::announce);

  /**
   * Where a runtime keeps the entries.
   *
   * @hidden
   */
  public interface Backend {
    /** The latest that this replica knows of. */
    Map<String, String> read();

    /** Changes the stored entries atomically. The function may be called more than once. */
    Map<String, String> update(UnaryOperator<Map<String, String>> change);
  }

  Store() {}

  /**
   * For runtimes: does work whose writes to any store are forgotten afterwards.
   *
   * @hidden
   */
  public static <T> T withoutWrites(Supplier<T> work) {
    return ScopedValue.where(REHEARSAL, new ConcurrentHashMap<>()).call(work::get);
  }

  /** The value as this replica last heard of it. It makes no call. */
  public Optional<String> get(String key) {
    return Optional.ofNullable(entries().get(key));
  }

  /** A snapshot of all of it. */
  public Map<String, String> entries() {
    return backend().read();
  }

  /** Returns once it is stored. If the store would pass 1 MiB, it throws and changes nothing. */
  public void put(String key, String value) {
    backend().update(all -> with(all, key, Objects.requireNonNull(value)));
  }

  /** Removes a key, if it is there. */
  public void remove(String key) {
    backend().update(all -> with(all, key, null));
  }

  /** Removes every key of this capability's. */
  public void clear() {
    backend().update(_ -> Map.of());
  }

  /**
   * Writes only if the stored value is as expected, whichever replica wrote it.
   *
   * @param expected null if the key must be absent
   * @param value null to remove it
   * @return whether it was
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
   * Changes one value atomically, and returns the new one.
   *
   * @param initial what the function is given if the key is absent
   * @param change may be called more than once
   */
  public String update(String key, String initial, UnaryOperator<String> change) {
    return backend()
        .update(all -> with(all, key, change.apply(all.getOrDefault(key, initial))))
        .getOrDefault(key, initial);
  }

  /** Hears of the entries after each change, on every replica. Run the result to stop. */
  public Runnable subscribe(Consumer<Map<String, String>> subscriber) {
    subscribers.add(subscriber);
    return () -> subscribers.remove(subscriber);
  }

  /**
   * For runtimes: keeps the entries elsewhere from now on.
   *
   * @hidden
   */
  public void keepIn(Backend elsewhere) {
    backend = elsewhere;
  }

  /**
   * For runtimes: tells the subscribers of a change.
   *
   * @hidden
   */
  public void announce(Map<String, String> entries) {
    subscribers.forEach(it -> it.accept(entries));
  }

  private Backend backend() {
    return REHEARSAL.isBound()
        ? REHEARSAL.get().computeIfAbsent(this, _ -> new Memory(backend.read(), _ -> {}))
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
