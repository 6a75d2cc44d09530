package dev.chandler.reconciler.memory;

import com.google.common.collect.Maps;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerStore;
import dev.chandler.core.RemoteLocation;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** One cluster's records of Ledgers, with compare-and-set writes. */
public final class MemoryLedgerStore implements ClusterLedgerStore {
  public int reads;

  private final Map<Address, Found> records = new LinkedHashMap<>();
  private final Faults faults;
  private int version;
  private Predicate<Address> unreadable = _ -> false;

  MemoryLedgerStore(Faults faults) {
    this.faults = faults;
  }

  /** A backup of every record. */
  public Map<Address, Found> backup() {
    return new LinkedHashMap<>(records);
  }

  /**
   * Puts the chosen records back as they were in a backup. One that the backup lacks is deleted.
   */
  public void restore(Map<Address, Found> backup, Predicate<Address> which) {
    records.keySet().removeIf(which);
    Maps.filterKeys(backup, which::test)
        .forEach((address, it) -> put(address, it.remote(), it.stored().sealed()));
  }

  /** Makes reads of the chosen records fail from now on. */
  public void breakReads(Predicate<Address> which) {
    unreadable = which;
  }

  @Override
  public Optional<Found> find(Address address) {
    faults.read();
    reads++;
    if (unreadable.test(address)) {
      throw Failure.temporary("The Ledger could not be read");
    }
    return Optional.ofNullable(records.get(address));
  }

  @Override
  public List<Listed> list() {
    faults.read();
    return records.entrySet().stream()
        .map(it -> new Listed(it.getKey(), it.getValue().remote()))
        .toList();
  }

  @Override
  public List<Listed> list(String namespace) {
    return list().stream().filter(it -> it.address().namespace().equals(namespace)).toList();
  }

  @Override
  public String write(Address address, String sealed, String expected) {
    change(address, expected, () -> put(address, Optional.empty(), sealed));
    return records.get(address).stored().version();
  }

  @Override
  public void delete(Address address, String expected) {
    change(address, expected, () -> records.remove(address));
  }

  @Override
  public void point(Address address, RemoteLocation location) {
    if (find(address).isEmpty()) {
      change(address, null, () -> put(address, Optional.of(location), ""));
    }
  }

  @Override
  public void replaceWithPointer(Address address, RemoteLocation location, String copiedVersion) {
    change(address, copiedVersion, () -> put(address, Optional.of(location), ""));
  }

  @Override
  public void dropPointer(Address address) {
    find(address)
        .filter(it -> it.remote().isPresent())
        .ifPresent(it -> delete(address, it.stored().version()));
  }

  private void change(Address address, String expected, Runnable effect) {
    if (!Objects.equals(find(address).map(it -> it.stored().version()).orElse(null), expected)) {
      throw LedgerStore.conflict();
    }
    faults.write(() -> Failure.temporary("The Ledger could not be written"), effect);
  }

  private void put(Address address, Optional<RemoteLocation> remote, String sealed) {
    records.put(address, new Found(remote, new Stored(sealed, Integer.toString(++version))));
  }
}
