package dev.chandler.reconciler;

import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.kind.PinsObjects;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.History;
import dev.chandler.reconciler.ledger.Ledgers;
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
        && !wouldHoldUpNamespace()
        && location.open().entry().isThrowaway();
  }

  /** Whether the status or the namespace says that the object is throwaway, or was to become so. */
  boolean isLikely() {
    return stored.object().status().throwaway() != null || mark().namespace().isPresent();
  }

  /** A suspended object is never destroyed, and nobody may be there to resume it. */
  private boolean wouldHoldUpNamespace() {
    return stored.object().getSpec() instanceof ManagedSpec spec
        && spec.suspends()
        && reader
            .namespace(stored.key().namespace())
            .filter(it -> it.isMarkedForDeletion())
            .isPresent();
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
   * An object of this namespace that is going too, and may live in this one although its spec does
   * not name it. A Preset or a former name can lead there as well.
   */
  Optional<ObjectKey> possibleResident() {
    return reader
        .all(
            it ->
                ObjectKey.of(it).namespace().equals(stored.key().namespace())
                    && it.status().name() != null
                    && (it.isMarkedForDeletion() || it.status().throwaway() != null)
                    && livesInAnother(environment.kinds().get(it.getKind())))
        .stream()
        .map(ObjectKey::of)
        .filter(it -> !it.kind().equals(stored.key().kind()))
        .min(Comparator.comparing(ObjectKey::toString));
  }

  private static boolean livesInAnother(KindType<?, ?> kind) {
    return kind.logic() instanceof PinsObjects && !(kind.logic() instanceof TemplateInstance);
  }

  /** Deletes the Ledger of a former name, if the resource has since been destroyed as throwaway. */
  void forgetIfDangling(Ledger former) {
    var ledgers = environment.ledgers();
    new MoveRecord(former.entry())
        .movedTo()
        .filter(it -> it.namespace().equals(stored.key().namespace()))
        .filter(_ -> mark().namespace().isPresent())
        .filter(it -> mark().isBlank(ledgers.open(it).entry()))
        .ifPresent(
            _ -> {
              former.delete();
              ledgers.forget(former.address());
            });
  }

  /**
   * Deletes the Ledgers and histories that a rename has left, unless an object still has the former
   * name. That object would otherwise create a new resource.
   */
  void forgetFormerNames(Ledger ledger) {
    var ledgers = environment.ledgers();
    for (var former : ledgers.aliases(ledger.entry(), stored.key())) {
      if (reader
          .object(stored.kind(), former.namespace(), former.name())
          .filter(it -> !it.isMarkedForDeletion())
          .isEmpty()) {
        reader
            .namespace(former.namespace())
            .map(it -> new History.Key(Ledgers.keyOf(former), it.getMetadata().getUid()))
            .ifPresent(environment.histories()::eraseFormerName);
        ledgers.open(former).delete();
        ledgers.forget(former);
      }
    }
  }
}
