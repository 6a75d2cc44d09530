package dev.chandler.reconciler.history;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps histories where no tenant can read or write them. Every write is a compare-and-set. */
public interface HistoryStore {
  /** A history, and the version that the next write must expect. */
  record Stored(History history, String version) {}

  Optional<Stored> read(History.Key key);

  /** Stores a history. The expected version is null if there is to be none yet. */
  void write(History history, @Nullable String expected);

  void delete(History.Key key, String expected);

  /**
   * Passes on each history that can be read, and holds only a few in memory at once.
   *
   * @param namespace selects those of all namespaces that have had this name; empty selects all
   */
  void forEach(Optional<String> namespace, Consumer<Stored> action);
}
