package dev.chandler.core;

import java.util.List;

/**
 * A store of Ledgers that several clusters can read. One cluster owns it at a time, and a write
 * from any other fails.
 */
public interface RemoteLedgerStore extends LedgerStore {
  /** Identifies the store, regardless of how it is reached. The URL is shown in messages. */
  String url();

  /** Whether this cluster owns the store. If no cluster does, this one becomes the owner. */
  boolean isOwned();

  /** Makes this cluster the owner. */
  void takeOver();

  /** The addresses of this installation's Ledgers. */
  List<Address> list();

  /**
   * Stores a Ledger that is being moved from the cluster to this store.
   *
   * @throws Failure if the store already has a Ledger at that address, and this cluster did not
   *     move it there
   */
  void receive(Address address, String sealed);
}
