package dev.chandler.core;

import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One object's durable, encrypted record.
 *
 * <p>Writes are compare-and-set against the version that this instance last read or wrote. Once
 * someone else has changed the record, every write by this instance fails.
 */
public final class Ledger {
  private final Address address;
  private final LedgerStore store;
  private final LedgerKey key;
  private LedgerEntry entry;
  private @Nullable String version;

  /** Reads the record, or starts an empty one that is stored at the first change. */
  public Ledger(Address address, LedgerStore store, LedgerKey key) {
    this(address, store, key, store.read(address));
  }

  /** Opens the Ledger from a record that the caller has just read from the store. */
  public Ledger(
      Address address, LedgerStore store, LedgerKey key, Optional<LedgerStore.Stored> stored) {
    this.address = address;
    this.store = store;
    this.key = key;
    this.entry = stored.map(this::decoded).orElse(LedgerEntry.EMPTY);
    this.version = stored.map(LedgerStore.Stored::version).orElse(null);
  }

  public Address address() {
    return address;
  }

  public Lineage lineage() {
    return new Lineage(address, entry().saved());
  }

  /** For an object that has no resource yet: drops what it has chosen, and saves these values. */
  public void startAgain(Map<String, String> values) {
    update(entry -> entry.tombstone().withSaved(values));
  }

  public synchronized LedgerEntry entry() {
    return entry;
  }

  /** Stores the password that blueprints are given from now on. */
  public void keep(Password password) {
    update(entry -> entry.withPassword(password));
  }

  public void keep(LedgerEntry.Owner owner) {
    update(entry -> entry.withOwner(owner));
  }

  /** Stores a fact about the object as a whole. Null removes it. */
  public void record(LedgerFact fact, @Nullable String value) {
    update(entry -> entry.withStored(LedgerEntry.OBJECT, fact.key(), value));
  }

  /** Saves values as a blueprint does: a key that is already saved keeps its value. */
  public void save(Map<String, String> values) {
    update(entry -> entry.withSaved(values));
  }

  /** A copy whose changes stay in memory, for working out what a reconcile would do. */
  public synchronized Ledger draft() {
    var copy =
        new Ledger(
            address,
            new LedgerStore() {
              @Override
              public Optional<Stored> read(Address any) {
                return Optional.empty();
              }

              @Override
              public String write(Address any, String sealed, @Nullable String expected) {
                return "";
              }

              @Override
              public void delete(Address any, String expected) {}
            },
            key);
    copy.entry = entry;
    copy.version = "";
    return copy;
  }

  /** Marks an object that has no resource yet as throwaway. */
  public void markThrowaway() {
    record(LedgerFact.THROWAWAY, Integer.toString(entry().approvalsUsed()));
  }

  /** Makes a throwaway object an ordinary one, for good. */
  public void dropThrowawayMark() {
    update(LedgerEntry::notThrowaway);
  }

  /**
   * Deletes the record, except for the count of its used approvals. That count goes too if only a
   * throwaway object has used any.
   */
  void clear() {
    if (entry().tombstone().stored().isEmpty()
        || entry().recorded(LedgerFact.THROWAWAY).equals(Optional.of("0"))) {
      delete();
    } else {
      update(LedgerEntry::tombstone);
    }
  }

  /** Deletes the whole record. */
  public synchronized void delete() {
    if (version != null) {
      store.delete(address, version);
    }
    entry = LedgerEntry.EMPTY;
    version = null;
  }

  /** Stores the edit before returning. An edit that changes nothing writes nothing. */
  synchronized void update(UnaryOperator<LedgerEntry> edit) {
    var edited = edit.apply(entry);
    if (edited.equals(entry)) {
      return;
    }
    if (version == null) {
      key.refresh();
    }
    try {
      write(edited);
    } catch (Failure conflict) {
      // A key change reseals every Ledger without changing its content. That conflict must not
      // interrupt a reconcile.
      var resealed =
          store
              .read(address)
              .filter(
                  it ->
                      version != null
                          && !it.version().equals(version)
                          && entry.equals(decoded(it)));
      version = resealed.orElseThrow(() -> conflict).version();
      write(edited);
    }
  }

  private void write(LedgerEntry next) {
    version = store.write(address, key.seal(address, Json.write(next)), version);
    entry = next;
  }

  private LedgerEntry decoded(LedgerStore.Stored stored) {
    return Json.read(key.open(address, stored.sealed()), LedgerEntry.class);
  }

  /**
   * Seals the stored Ledger again if it is not sealed with the current key. Returns whether it had
   * to.
   */
  public synchronized boolean reseal() {
    var stale = store.read(address).filter(it -> !key.isSealedWithCurrent(address, it.sealed()));
    stale.ifPresent(
        it ->
            store.write(address, key.seal(address, key.open(address, it.sealed())), it.version()));
    return stale.isPresent();
  }
}
