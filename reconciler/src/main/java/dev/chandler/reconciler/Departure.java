package dev.chandler.reconciler;

import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.Comparator;
import java.util.Optional;

/**
 * The old object's side of a move. The object offers its Ledger only between its own runs, and
 * withdraws the offer before it runs again, so no run is ever under way while the Ledger moves.
 */
record Departure<S>(StoredObject<S> stored, ClusterReader reader, Environment environment) {

  private ChandlerObject<S> object() {
    return stored.object();
  }

  /** Whether the new object has passed its checks, and waits for nothing but the offer. */
  boolean isAwaited() {
    return new MoveIntent(object())
        .to()
        .flatMap(this::find)
        .filter(
            it -> it.currently(Status.RECONCILING) && it.status().hasReason(Reason.Moving.name()))
        .filter(this::claimsThis)
        .isPresent();
  }

  /** Whether the object must do nothing to its resources. */
  boolean standsAside(Ledger ledger) {
    var record = new MoveRecord(ledger.entry());
    return record.hasLeft() || (record.offer().isPresent() && isAwaited());
  }

  /** The result of a reconcile that has made the object Ready, and may now make its offer. */
  Progress after(Progress.Done done, Ledger ledger) {
    var to = new MoveIntent(object()).to().orElse(null);
    if (to == null) {
      return done;
    }
    if (!isAwaited()) {
      return new Progress.Done(
          done.outputs()
              .plus(
                  Outputs.note(
                      "move",
                      stored.kind().isMovable()
                          ? "It is to move to "
                              + to
                              + ", and is retained if it is deleted before that"
                          : "A "
                              + stored.kind().name()
                              + " cannot be moved, so remove "
                              + Annotations.MOVE_TO)));
    }
    offer(ledger, to);
    return handingOver(to);
  }

  static Progress handingOver(ObjectKey to) {
    return Progress.Waiting.forEvent(Reason.Moving, "Handing its resource over to " + to);
  }

  /**
   * Where a deleted object's resource is to go. A new object in the same namespace that names this
   * one counts too, since it could take the resource if that were retained.
   */
  Optional<ObjectKey> destination() {
    return new MoveIntent(object())
        .to()
        .or(
            () ->
                reader.listWithoutSubscribing(stored.kind()).stream()
                    .filter(it -> ObjectKey.of(it).namespace().equals(stored.key().namespace()))
                    .filter(it -> claimsThis(it) && !it.isMarkedForDeletion())
                    .filter(it -> !it.status().is(Status.AVAILABLE))
                    .map(ObjectKey::of)
                    .min(Comparator.comparing(ObjectKey::name)));
  }

  void offer(Ledger ledger, ObjectKey to) {
    var ledgers = environment.ledgers();
    var address = ledgers.address(to, ledger.address().cloudAccount());
    var standing =
        new MoveRecord(ledger.entry())
            .offer()
            .filter(it -> it.to().equals(address) && it.namespaceUid() != null);
    if (standing.isEmpty()) {
      Handover.offer(
          ledger,
          new MoveRecord.Offer(
              address,
              ledgers.clusterId(),
              reader.namespace(to.namespace()).map(it -> it.getMetadata().getUid()).orElse(null)));
    }
  }

  private boolean claimsThis(ChandlerObject<?> other) {
    return new MoveIntent(other).from().equals(Optional.of(stored.key()));
  }

  private Optional<ChandlerObject<?>> find(ObjectKey key) {
    return reader.object(stored.kind(), key.namespace(), key.name());
  }
}
