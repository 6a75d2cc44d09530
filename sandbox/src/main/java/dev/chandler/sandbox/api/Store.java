package dev.chandler.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Stores records of one type on disk, so that they survive a restart of the gateway. Each record
 * has its own file, which is replaced atomically.
 *
 * <p>Every read returns a copy, so a change takes effect only when it is {@link #put}. The caller
 * must hold a lock around any sequence of calls that has to be atomic.
 *
 * @param <T> a record, or {@code ObjectNode}
 */
public final class Store<T> {
  /** A record with its scope and name. */
  public record Entry<T>(Scope scope, String name, T value) {}

  private record Saved(Scope scope, String name, JsonNode value) {}

  private final Path folder;
  private final Class<T> type;
  private final Map<Scope, NavigableMap<String, JsonNode>> records = new HashMap<>();

  /**
   * Loads the records that an earlier run of the gateway saved.
   *
   * @param folder a folder for this store alone, such as {@code rds/instances} in the sandbox's
   *     folder
   */
  public Store(Path folder, Class<T> type) {
    this.folder = folder;
    this.type = type;
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (var files = Files.newDirectoryStream(folder, "*.json")) {
      for (var file : files) {
        var saved = Trees.JSON.readValue(file.toFile(), Saved.class);
        in(saved.scope()).put(saved.name(), saved.value());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public synchronized Optional<T> find(Scope scope, String name) {
    return Optional.ofNullable(in(scope).get(name)).map(this::copy);
  }

  /** Returns the scope's records, sorted by name. */
  public synchronized List<T> list(Scope scope) {
    return in(scope).values().stream().map(this::copy).toList();
  }

  /** Returns the records of every account and region. */
  public synchronized List<Entry<T>> everywhere() {
    var all = new ArrayList<Entry<T>>();
    records.forEach(
        (scope, named) ->
            named.forEach((name, value) -> all.add(new Entry<>(scope, name, copy(value)))));
    return all;
  }

  public synchronized void put(Scope scope, String name, T value) {
    var tree = Trees.of(value);
    try {
      // Only its owner can read a temporary file. That matters, as records may hold passwords.
      var next = Files.createTempFile(Files.createDirectories(folder), "next", ".tmp");
      Trees.JSON.writeValue(next.toFile(), new Saved(scope, name, tree));
      Files.move(next, file(scope, name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    in(scope).put(name, tree);
  }

  public synchronized void remove(Scope scope, String name) {
    try {
      Files.deleteIfExists(file(scope, name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    in(scope).remove(name);
  }

  private NavigableMap<String, JsonNode> in(Scope scope) {
    return records.computeIfAbsent(scope, _ -> new TreeMap<>());
  }

  private T copy(JsonNode tree) {
    return Trees.as(tree.deepCopy(), type);
  }

  /**
   * Returns a record's file. The name is hashed, as a client's text must never be part of a path.
   */
  private Path file(Scope scope, String name) {
    var key = String.join("\n", scope.account(), scope.region(), name);
    return folder.resolve(Hashing.sha256().hashString(key, UTF_8) + ".json");
  }
}
