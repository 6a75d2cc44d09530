package dev.chandler.reconciler;

import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;

/** Records in an object's Ledger that this cluster and namespace own its resources. */
record OwnershipRecord(Pipelines<?> pipelines, OwnLedger own) {
  /**
   * Returns once they are the owners.
   *
   * @throws Failure if that must wait, as a takeover from an earlier namespace does for approval
   */
  void write(Ledger ledger, Ledgers.Storage storage) {
    var stored = pipelines.stored();
    var kind = stored.kind();
    if (!kind.isManaged()) {
      return;
    }
    RetainedRecord.awaitCleanup(ledger, pipelines.environment().api());
    var ownership = own.ownership();
    ownership
        .inheritance(kind, ledger.entry())
        .ifPresent(
            it ->
                pipelines.pipeline(ledger, Adoption.NOT_ASKED, false, false).require(List.of(it)));
    if (ledger.entry().owner() == null) {
      Retention.migrate(ledger, kind);
      // Force a plan, so that the resources get this cluster's tag.
      pipelines.memory().forceDriftCheck();
    }
    new Retention(stored.object(), stored.written()).observe(ledger);
    Handover.offer(ledger, null);
    // In this order, a deletion that comes in between finds the resources marked as retained.
    ownership.record(ledger, storage);
    ledger.record(LedgerFact.RETAINED_AT, null);
  }
}
