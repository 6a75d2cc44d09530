package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.Handover;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Observations;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records in the Ledger of a deleted object that its resources have been retained. Without that
 * record, a standby cluster would publish their Secret to a later namespace.
 */
record RetentionRecord<S>(Deletion<S> deletion, Departure<S> departure) {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionRecord.class);
  private static final Duration RECORDING_TIME = Duration.ofSeconds(30);

  /** A failure of the Ledger delays the deletion only briefly. */
  void write() {
    var stored = deletion.stored();
    var deleted = stored.object().getMetadata().getDeletionTimestamp();
    try {
      var ledger = deletion.ledger();
      recordOwnerIfNew(ledger.entry());
      if (!isOurs(ledger.entry())) {
        return;
      }
      var destination = departure.destination();
      if (destination.filter(it -> it.namespace().equals(stored.key().namespace())).isPresent()) {
        ThrowawayMark.of(stored, deletion.cluster()).dropIfKept(ledger);
      } else {
        ledger.dropThrowawayMark();
      }
      if (destination.isEmpty()) {
        Handover.offer(ledger, null);
      }
      if (ledger.entry().isBound()) {
        // Nothing is retained, and no other object may go on using the resource.
        new Observations(ledger).clear();
      } else {
        ledger.record(LedgerFact.RETAINED_AT, deleted);
      }
    } catch (Failure unreadable) {
      var now = deletion.environment().clock().instant();
      if (unreadable.isTemporary() && now.isBefore(Instant.parse(deleted).plus(RECORDING_TIME))) {
        throw unreadable;
      }
      LOG.info("Could not record when {} was retained: {}", stored.key(), unreadable.message());
    }
  }

  private boolean isOurs(LedgerEntry entry) {
    var here = deletion.environment().ledgers().clusterId();
    return entry.owner() != null
        && !new MoveRecord(entry).hasLeft()
        && entry.owner().cluster().equals(here)
        && Ownership.ofNamespace(deletion.cluster(), here)
            .inheritance(deletion.stored().kind(), entry)
            .isEmpty();
  }

  /**
   * An object that is deleted just after a takeover or an upgrade has not recorded its namespace
   * yet. A later namespace with the same name would then get its resources with no approval.
   */
  private void recordOwnerIfNew(LedgerEntry entry) {
    var owner = entry.owner();
    var isNew =
        owner == null
            ? entry.basis() != null && deletion.stored().object().status().name() != null
            : !owner.cluster().equals(deletion.environment().ledgers().clusterId());
    if (isNew && !deletion.isStandby()) {
      deletion.recordOwner();
    }
  }
}
