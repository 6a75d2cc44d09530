package dev.chandler.reconciler;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Observations;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.StoredObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records in the Ledger of a deleted object that its resources have been retained. Without that
 * record, a standby cluster would publish their Secret to a later namespace.
 */
record RetentionRecord<S>(
    StoredObject<S> stored,
    ClusterObjects cluster,
    Departure<S> departure,
    Environment environment) {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionRecord.class);
  private static final Duration RECORDING_TIME = Duration.ofSeconds(30);

  /** A failure of the Ledger delays the deletion only briefly. */
  void write(PlacedSpec spec, LedgerLocation location) {
    var deleted = stored.object().getMetadata().getDeletionTimestamp();
    try {
      var ledger = location.open();
      claimAfterTakeover(spec, location, ledger);
      if (!isOurs(ledger.entry())) {
        return;
      }
      var destination = departure.destination();
      if (destination.filter(it -> it.namespace().equals(stored.key().namespace())).isPresent()) {
        ThrowawayMark.of(stored, cluster).dropIfKept(ledger);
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
      if (unreadable.isTemporary()
          && environment.clock().instant().isBefore(Instant.parse(deleted).plus(RECORDING_TIME))) {
        throw unreadable;
      }
      log(unreadable);
    }
  }

  /**
   * Where the Ledger of an object with no status would be. A reconcile may have written one, and
   * then failed to write the status.
   */
  Optional<LedgerLocation> locationWithNoStatus(PlacedSpec spec) {
    try {
      return cluster
          .proven(ReferenceResolver.accountOf(spec))
          .map(
              it ->
                  LedgerLocation.in(
                      environment.ledgers(),
                      stored.key(),
                      LedgerLocation.accountId(it),
                      Optional.of(it)));
    } catch (Failure unreadable) {
      log(unreadable);
      return Optional.empty();
    }
  }

  private void log(Failure unreadable) {
    LOG.info("Could not record when {} was retained: {}", stored.key(), unreadable.message());
  }

  private boolean isOurs(LedgerEntry entry) {
    var here = environment.ledgers().clusterId();
    return entry.owner() != null
        && !new MoveRecord(entry).hasLeft()
        && entry.owner().cluster().equals(here)
        && Ownership.ofNamespace(cluster, here).inheritance(stored.kind(), entry).isEmpty();
  }

  /**
   * An object that is deleted just after a takeover has not recorded its namespace yet. A later
   * namespace with the same name would then get its resources with no approval.
   */
  private void claimAfterTakeover(PlacedSpec spec, LedgerLocation location, Ledger ledger) {
    var here = environment.ledgers().clusterId();
    var owner = ledger.entry().owner();
    if (owner == null || owner.cluster().equals(here)) {
      return;
    }
    var ownership = Ownership.of(spec, cluster, here);
    var storage = location.register(ownership);
    if (!ownership.isStandby(ledger.entry(), storage)) {
      ownership.record(ledger, storage);
    }
  }
}
