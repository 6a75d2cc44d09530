package dev.chandler.reconciler;

import dev.chandler.api.ManagedSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StagePipeline;
import dev.chandler.reconciler.history.History;
import dev.chandler.reconciler.ledger.Ledgers;

/** What the removal of a throwaway object does differently from that of any other. */
record ThrowawayRemoval<S>(Deletion<S> deletion) {
  private ThrowawayMark<S> mark() {
    return ThrowawayMark.of(deletion.stored(), deletion.cluster());
  }

  private boolean isMarkedInStatus() {
    return deletion.stored().object().status().throwaway() != null;
  }

  /**
   * Whether the Ledger has the mark. The status only says whether to look, so that a Ledger which
   * cannot be read does not block the deletion of an ordinary object.
   */
  boolean applies() {
    return isMarkedInStatus()
        && mark().reasonToKeep().isEmpty()
        && !wouldHoldUpNamespace()
        && deletion.ledger().entry().isThrowaway();
  }

  /** Clears the mark for good if the spec has been edited to keep the resources. */
  void dropMarkIfKept() {
    if (isMarkedInStatus() && mark().reasonToKeep().isPresent()) {
      deletion.ledger().dropThrowawayMark();
    }
  }

  /** Whether the status or the namespace says that the object is throwaway, or was to become so. */
  boolean isLikely() {
    return isMarkedInStatus() || mark().namespace().isPresent();
  }

  /** A suspended object is never destroyed, and nobody may be there to resume it. */
  private boolean wouldHoldUpNamespace() {
    return deletion.spec() instanceof ManagedSpec spec
        && spec.suspends()
        && deletion
            .reader()
            .namespace(deletion.stored().key().namespace())
            .filter(it -> it.isMarkedForDeletion())
            .isPresent();
  }

  /**
   * Whether the object never created anything, or its removal was interrupted after its last step.
   */
  boolean hasBlankLedger() {
    if (!isLikely()) {
      return false;
    }
    LedgerEntry entry;
    try {
      entry = deletion.ledger().entry();
    } catch (Failure unreadable) {
      if (unreadable.isTemporary() && mark().reasonToKeep().isEmpty()) {
        throw unreadable;
      }
      return false;
    }
    var stored = deletion.stored();
    var isUnfinished =
        entry.isThrowaway()
            && stored.object().status().accountId() == null
            && !new RecordedResources(stored.kind(), entry).any();
    return isUnfinished || mark().isBlank(entry);
  }

  void dropBlankLedger() {
    if (!deletion.isStandby()) {
      var environment = deletion.environment();
      var options = new ReconcileOptions(false, "", Adoption.NOT_ASKED);
      new StagePipeline(
              deletion.ledger(),
              environment.names(),
              new Backoff(environment.clock()),
              options,
              new StagePipeline.Observer() {})
          .drop();
      environment.ledgers().forget(deletion.ledger().address());
    }
  }

  /** Deletes the Ledger of a former name, if the resource has since been destroyed as throwaway. */
  void forgetIfDangling() {
    var former = deletion.ledger();
    var ledgers = deletion.environment().ledgers();
    new MoveRecord(former.entry())
        .movedTo()
        .filter(it -> it.namespace().equals(former.address().namespace()))
        .filter(_ -> mark().namespace().isPresent())
        .filter(it -> mark().isBlank(ledgers.open(it).entry()))
        .ifPresent(
            _ -> {
              former.delete();
              ledgers.forget(former.address());
            });
  }

  /**
   * Deletes the Ledgers and histories that a rename of a throwaway object has left, unless an
   * object still has the former name. That object would otherwise create a new resource. Call this
   * only once the destruction may go ahead, since a retained resident may need a former name.
   */
  void forgetFormerNames() {
    if (!deletion.ledger().entry().isThrowaway()) {
      return;
    }
    var stored = deletion.stored();
    var reader = deletion.reader();
    var ledgers = deletion.environment().ledgers();
    for (var former : ledgers.aliases(deletion.ledger().entry(), stored.key())) {
      if (reader
          .object(stored.kind(), former.namespace(), former.name())
          .filter(it -> !it.isMarkedForDeletion())
          .isEmpty()) {
        reader
            .namespace(former.namespace())
            .map(it -> new History.Key(Ledgers.keyOf(former), it.getMetadata().getUid()))
            .ifPresent(deletion.environment().histories()::eraseFormerName);
        ledgers.open(former).delete();
        ledgers.forget(former);
      }
    }
  }
}
