package dev.chandler.core;

import java.util.Optional;

/** The gateway to the stores that keep Ledgers outside the cluster. */
public interface RemoteStores {
  /** Where an Account with these outputs keeps its objects' Ledgers. Empty means in the cluster. */
  Optional<RemoteLocation> locationOf(Outputs account);

  /** Returns a handle to the store. No remote call is made until the store is used. */
  RemoteLedgerStore open(RemoteLocation location, Installation installation);
}
