package dev.chandler.reconciler;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Ledger;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Optional;

/** Finds the Ledger that an object already has, and says who owns what is in it. */
record OwnLedger(StoredObject<?> stored, ClusterObjects objects, Ledgers ledgers) {
  /**
   * Reads the Ledger that the status leads to. Empty if there is none, or it is an earlier
   * namespace's.
   */
  Optional<Ledger> open() {
    var status = stored.object().status();
    var accountId =
        stored.object().getSpec() instanceof PlacedSpec
            ? status.accountId()
            : status.name() == null ? null : "";
    var ownership = Ownership.ofNamespace(objects, ledgers.clusterId());
    return Optional.ofNullable(accountId)
        .map(it -> ledgers.open(stored.key(), it))
        .filter(it -> ownership.inheritance(stored.kind(), it.entry()).isEmpty());
  }

  boolean isStandby(Ledger ledger) {
    return stored.object().getSpec() instanceof PlacedSpec
        && ownership()
            .isStandby(
                ledger.entry(),
                new LedgerLocation(ledgers, ledger.address(), Optional.empty())
                    .register(ownership()));
  }

  Ownership ownership() {
    return Ownership.of(stored.object().getSpec(), objects, ledgers.clusterId());
  }
}
