package dev.chandler.reconciler;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Ledger;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Optional;

/** Finds an object's existing Ledger, and says who owns the resources recorded in it. */
record OwnLedger(StoredObject<?> stored, ClusterObjects objects, Ledgers ledgers) {
  /**
   * Opens the Ledger that the object's status points to. Empty if the status points to none, or the
   * Ledger belongs to an earlier namespace of the same name.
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
