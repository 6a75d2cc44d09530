package dev.chandler.core;

import java.util.List;

/**
 * A store of Ledgers that several clusters can read. One cluster owns it at a time, and a write
 * from any other fails.
 */
public interface RemoteLedgerStore extends LedgerStore {
  /** Identifies the store, whichever way it is reached. Messages show it. */
  String url();

  /** Whether this cluster owns the store. If no cluster does, this one becomes the owner. */
  boolean isOwned();

  /** Makes this cluster the owner. */
  void takeOver();

  /** The addresses of this installation's Ledgers. */
  List<Address> list();

  /**
   * Stores a Ledger that is moving here from the cluster.
   *
   * @throws Failure if the store has a Ledger at that address which this cluster did not move there
   */
  void receive(Address address, String sealed);
}
