package dev.chandler.core;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

final class InMemoryLedgerStore implements LedgerStore {
  final Map<Address, Stored> stored = new HashMap<>();
  int writes;

  @Override
  public Optional<Stored> read(Address address) {
    return Optional.ofNullable(stored.get(address));
  }

  @Override
  public void delete(Address address, String expected) {
    stored.remove(address);
  }

  @Override
  public String write(Address address, String sealed, String expected) {
    if (!Objects.equals(read(address).map(Stored::version).orElse(null), expected)) {
      throw LedgerStore.conflict();
    }
    stored.put(address, new Stored(sealed, Integer.toString(++writes)));
    return Integer.toString(writes);
  }
}
