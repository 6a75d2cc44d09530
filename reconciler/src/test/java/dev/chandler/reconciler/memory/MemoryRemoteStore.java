package dev.chandler.reconciler.memory;

import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Installation;
import dev.chandler.core.Outputs;
import dev.chandler.core.RemoteLedgerStore;
import dev.chandler.core.RemoteLocation;
import dev.chandler.core.RemoteStores;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The one store outside the clusters. An Account uses it if it has {@code spec.state}. */
public final class MemoryRemoteStore implements RemoteStores {
  /** The address of each read, in order. */
  public final List<Address> reads = Collections.synchronizedList(new ArrayList<>());

  private final MemoryLedgerStore ledgers;
  private final Faults faults;
  private String owner;

  MemoryRemoteStore(Faults faults) {
    this.faults = faults;
    this.ledgers = new MemoryLedgerStore(faults);
  }

  @Override
  public Optional<RemoteLocation> locationOf(Outputs account) {
    return account.text("state").map(_ -> new RemoteLocation(Outputs.NONE));
  }

  @Override
  public RemoteLedgerStore open(RemoteLocation location, Installation installation) {
    return new RemoteLedgerStore() {
      @Override
      public String url() {
        return "memory://state";
      }

      @Override
      public boolean isOwned() {
        if (owner == null) {
          takeOver();
        }
        return owner.equals(installation.cluster());
      }

      @Override
      public void takeOver() {
        faults.write(
            () -> Failure.temporary("The store did not answer"),
            () -> owner = installation.cluster());
      }

      @Override
      public List<Address> list() {
        return ledgers.list().stream().map(ClusterLedgerStore.Listed::address).toList();
      }

      @Override
      public void receive(Address address, String sealed) {
        ledgers.write(address, sealed, read(address).map(Stored::version).orElse(null));
      }

      @Override
      public Optional<Stored> read(Address address) {
        reads.add(address);
        return ledgers.read(address);
      }

      @Override
      public String write(Address address, String sealed, String expected) {
        requireOwned();
        return ledgers.write(address, sealed, expected);
      }

      @Override
      public void delete(Address address, String expected) {
        requireOwned();
        ledgers.delete(address, expected);
      }

      private void requireOwned() {
        if (!isOwned()) {
          throw Failure.temporary("Another cluster has taken over the state");
        }
      }
    };
  }
}
