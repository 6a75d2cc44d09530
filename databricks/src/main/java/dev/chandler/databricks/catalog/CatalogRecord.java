package dev.chandler.databricks.catalog;

import com.google.common.collect.Maps;
import dev.chandler.core.Json;
import dev.chandler.core.StepContext;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What the Ledger says of a catalog and its schemas, as a plan finds it. Each is known by its full
 * name, and has the keys of the properties that Chandler set there.
 */
final class CatalogRecord {
  /** The Ledger key for those that have been seen to exist. */
  static final String SEEN = "seen";

  /** The Ledger key for those that an apply may have written since. They may not exist. */
  private static final String UNCONFIRMED = "unconfirmed";

  private record Stored(Map<String, Set<String>> keys) {}

  private final StepContext context;
  private final Map<String, Set<String>> seen;
  private final Map<String, Set<String>> written;

  CatalogRecord(StepContext context) {
    this.context = context;
    this.seen = read(context, SEEN);
    this.written = union(seen, read(context, UNCONFIRMED));
  }

  boolean hasSeen(String name) {
    return seen.containsKey(name);
  }

  boolean mayHaveWritten(String name) {
    return written.containsKey(name);
  }

  Set<String> keysOf(String name) {
    return written.getOrDefault(name, Set.of());
  }

  /** Call this before any of these properties, or what has them, is written. */
  void begin(Map<String, Map<String, String>> properties) {
    var all = union(written, keys(properties));
    if (!all.equals(written)) {
      store(UNCONFIRMED, all);
    }
  }

  /** Call this once exactly these have been seen. */
  void confirm(Map<String, Map<String, String>> properties) {
    store(SEEN, keys(properties));
    context.store(UNCONFIRMED, null);
  }

  /** An adopted catalog counts as this object's only if {@link #SEEN} is set. */
  void adopt() {
    store(SEEN, seen);
  }

  void forgetSeen() {
    context.store(SEEN, null);
  }

  private void store(String key, Map<String, Set<String>> keys) {
    context.store(key, Json.write(new Stored(keys)));
  }

  private static Map<String, Set<String>> read(StepContext context, String key) {
    return context.stored(key).map(it -> Json.read(it, Stored.class).keys()).orElse(Map.of());
  }

  private static Map<String, Set<String>> keys(Map<String, Map<String, String>> properties) {
    return Maps.transformValues(properties, it -> new TreeSet<>(it.keySet()));
  }

  private static Map<String, Set<String>> union(
      Map<String, Set<String>> one, Map<String, Set<String>> other) {
    var all = new TreeMap<String, Set<String>>();
    one.forEach((name, keys) -> all.put(name, new TreeSet<>(keys)));
    other.forEach((name, keys) -> all.computeIfAbsent(name, _ -> new TreeSet<>()).addAll(keys));
    return all;
  }
}
