package dev.chandler.reconciler;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StagePipeline;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.Comparator;
import java.util.Optional;

/** What the removal of a throwaway object does differently from that of any other. */
record ThrowawayRemoval<S>(
    StoredObject<S> stored, ClusterObjects cluster, ClusterReader reader, Environment environment) {
  private ThrowawayMark<S> mark() {
    return ThrowawayMark.of(stored, cluster);
  }

  /**
   * Whether the Ledger has the mark. The status only says whether to look, so that a Ledger which
   * cannot be read does not block the deletion of an ordinary object.
   */
  boolean applies(LedgerLocation location) {
    return stored.object().status().throwaway() != null
        && mark().reasonToKeep().isEmpty()
        && location.open().entry().isThrowaway();
  }

  /** Whether the status or the namespace says that the object is throwaway, or was to become so. */
  boolean isLikely() {
    return stored.object().status().throwaway() != null || mark().namespace().isPresent();
  }

  /**
   * Drops the Ledger of an object that never created anything, or whose removal was interrupted
   * after its last step. Returns whether it did, so that nothing is left to remove.
   */
  boolean dropsBlankLedger(PlacedSpec spec, LedgerLocation location, Backoff backoff) {
    if (!isLikely()) {
      return false;
    }
    Ledger ledger;
    try {
      ledger = location.open();
    } catch (Failure unreadable) {
      if (unreadable.isTemporary() && mark().reasonToKeep().isEmpty()) {
        throw unreadable;
      }
      return false;
    }
    var entry = ledger.entry();
    var isUnfinished =
        entry.isThrowaway()
            && stored.object().status().accountId() == null
            && !new RecordedResources(stored.kind(), entry).any();
    if (!isUnfinished && !mark().isBlank(entry)) {
      return false;
    }
    var ownership = Ownership.of(spec, cluster, environment.ledgers().clusterId());
    if (!ownership.isStandby(entry, location.register(ownership))) {
      var options = new ReconcileOptions(false, "", Adoption.NOT_ASKED);
      new StagePipeline(
              ledger, environment.names(), backoff, options, new StagePipeline.Observer() {})
          .drop();
      environment.ledgers().forget(location.address());
    }
    return true;
  }

  /** An object of this namespace that has something inside this one's resource, if there is one. */
  Optional<ObjectKey> resident() {
    return new Residents(stored.key(), reader, environment.kinds())
        .all().stream()
            .filter(it -> it.status().name() != null)
            .map(ObjectKey::of)
            .min(Comparator.comparing(ObjectKey::toString));
  }

  /**
   * Deletes the Ledgers that a rename has left, unless an object still has the former name. That
   * object would otherwise create a new resource.
   */
  void forgetFormerNames(Ledger ledger) {
    var ledgers = environment.ledgers();
    for (var former : ledgers.aliases(ledger.entry(), stored.key())) {
      if (reader
          .object(stored.kind(), former.namespace(), former.name())
          .filter(it -> !it.isMarkedForDeletion())
          .isEmpty()) {
        ledgers.open(former).delete();
        ledgers.forget(former);
      }
    }
  }
}
