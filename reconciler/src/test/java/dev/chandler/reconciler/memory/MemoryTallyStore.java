package dev.chandler.reconciler.memory;

import com.google.common.collect.Maps;
import dev.chandler.core.Failure;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.quota.Tally;
import dev.chandler.reconciler.quota.TallyStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** One cluster's tallies, with compare-and-set writes. */
public final class MemoryTallyStore implements TallyStore {
  public final Map<Tally.Id, Stored> records = new HashMap<>();
  public int reads;

  /** Runs just before each write, where another operator's work may come in between. */
  public Runnable beforeWrite = () -> {};

  private final Faults faults;
  private final Consumer<ObjectKey> watch;
  private int version;

  MemoryTallyStore(Faults faults, Consumer<ObjectKey> watch) {
    this.faults = faults;
    this.watch = watch;
  }

  @Override
  public ObjectKey keyOf(Tally.Id id) {
    return new ObjectKey("Tally", "", id.toString());
  }

  @Override
  public Optional<Stored> read(Tally.Id id) {
    faults.read();
    reads++;
    return Optional.ofNullable(records.get(id));
  }

  @Override
  public Map<Tally.Id, String> versions() {
    faults.read();
    return Map.copyOf(Maps.transformValues(records, Stored::version));
  }

  @Override
  public boolean replace(Tally.Id id, String text, String expected) {
    beforeWrite.run();
    faults.read();
    if (!Objects.equals(records.containsKey(id) ? records.get(id).version() : null, expected)) {
      return false;
    }
    faults.write(
        () -> Failure.temporary("The tally could not be written"),
        () -> {
          records.compute(id, (_, _) -> text == null ? null : new Stored(text, "v" + ++version));
          watch.accept(keyOf(id));
        });
    return true;
  }
}
