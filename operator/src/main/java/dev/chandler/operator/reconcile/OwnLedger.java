package dev.chandler.operator.reconcile;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Ledger;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.ledger.Ledgers;
import java.util.Optional;

/** Finds the Ledger that an object already has, and says who owns what is in it. */
record OwnLedger(ChandlerObject<?> object, References references, Ledgers ledgers) {
  /** The Ledger that the status leads to, read afresh, unless it is an earlier namespace's. */
  Optional<Ledger> open() {
    var status = object.status();
    var accountId =
        object.getSpec() instanceof PlacedSpec
            ? status.accountId()
            : status.name() == null ? null : "";
    var present = new Ownership(ledgers.clusterId(), Optional.empty(), references.namespace());
    return Optional.ofNullable(accountId)
        .map(it -> ledgers.open(ObjectKey.of(object), it))
        .filter(it -> present.inheritance(it).isEmpty());
  }

  boolean isStandby(Ledger ledger) {
    return object.getSpec() instanceof PlacedSpec
        && ownership().isStandby(ledger.entry(), ledgers.enrol(ledger.address(), Optional.empty()));
  }

  Ownership ownership() {
    return Ownership.of(object.getSpec(), references, ledgers);
  }
}
