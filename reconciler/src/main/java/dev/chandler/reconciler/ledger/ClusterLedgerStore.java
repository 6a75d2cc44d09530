package dev.chandler.reconciler.ledger;

import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerStore;
import dev.chandler.core.RemoteLocation;
import java.util.List;
import java.util.Optional;

/**
 * The cluster's record of each Ledger. A record holds either the Ledger itself or its remote
 * location. So a Ledger is never in two places, and no edit of an Account can hide one.
 */
public interface ClusterLedgerStore extends LedgerStore {
  /** One record. If the record has a remote location, its stored Ledger is empty. */
  record Found(Optional<RemoteLocation> remote, Stored stored) {}

  /** One record of a listing. */
  record Listed(Address address, Optional<RemoteLocation> remote) {}

  Optional<Found> find(Address address);

  List<Listed> list();

  /** The records of one namespace's objects, at a cost that does not grow with the others. */
  List<Listed> list(String namespace);

  /** Records where a remote Ledger is. It does nothing if the Ledger is in the cluster. */
  void point(Address address, RemoteLocation location);

  /**
   * Replaces a Ledger with the location to which it has been copied.
   *
   * @throws Failure if the Ledger is no longer at the version that was copied
   */
  void replaceWithPointer(Address address, RemoteLocation location, String copiedVersion);

  /** Deletes the record, if it is only a pointer. */
  void dropPointer(Address address);

  @Override
  default Optional<Stored> read(Address address) {
    var found = find(address);
    if (found.flatMap(Found::remote).isPresent()) {
      throw Failure.temporary("The Ledger has just moved out of the cluster");
    }
    return found.map(Found::stored);
  }
}
