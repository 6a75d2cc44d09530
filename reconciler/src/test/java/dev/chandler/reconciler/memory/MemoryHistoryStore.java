package dev.chandler.reconciler.memory;

import dev.chandler.core.Failure;
import dev.chandler.reconciler.history.History;
import dev.chandler.reconciler.history.HistoryStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One cluster's histories, with compare-and-set writes. */
public final class MemoryHistoryStore implements HistoryStore {
  public Predicate<History.Key> refusesReads = _ -> false;
  public boolean refusesWrites;
  public int reads;
  public int writes;

  private final Map<History.Key, Stored> records = new LinkedHashMap<>();
  private final Faults faults;

  MemoryHistoryStore(Faults faults) {
    this.faults = faults;
  }

  public List<History> all() {
    return records.values().stream().map(Stored::history).toList();
  }

  @Override
  public Optional<Stored> read(History.Key key) {
    faults.read();
    reads++;
    if (refusesReads.test(key)) {
      throw Failure.temporary("The history could not be read");
    }
    return Optional.ofNullable(records.get(key));
  }

  @Override
  public void write(History history, String expected) {
    var key = history.key();
    change(key, expected, () -> records.put(key, new Stored(history, Integer.toString(writes))));
  }

  @Override
  public void delete(History.Key key, String expected) {
    change(key, expected, () -> records.remove(key));
  }

  @Override
  public void forEach(Optional<String> namespace, Consumer<Stored> action) {
    faults.read();
    reads++;
    List.copyOf(records.values()).stream()
        .filter(it -> namespace.stream().allMatch(it.history().key().object().namespace()::equals))
        .forEach(action);
  }

  private void change(History.Key key, String expected, Runnable effect) {
    var version = Optional.ofNullable(records.get(key)).map(Stored::version).orElse(null);
    if (refusesWrites || !Objects.equals(version, expected)) {
      throw Failure.temporary("The history could not be written");
    }
    writes++;
    faults.write(() -> Failure.temporary("The API server did not answer"), effect);
  }
}
