package dev.chandler.core;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Moves a Ledger's content to another address. No store can write two Ledgers at once, so it takes
 * five writes, and may stop after any of them:
 *
 * <ol>
 *   <li>The new Ledger records that the move has begun.
 *   <li>The old Ledger records where it is moving. This decides the move, and fails if the old
 *       object has written since its offer.
 *   <li>The new Ledger gets the content.
 *   <li>The old Ledger loses the content, and keeps only the new address.
 *   <li>The new Ledger records that the move has ended.
 * </ol>
 *
 * <p>The old object may work until the second write, and the new one after the last. Other objects
 * read the old Ledger until the fourth, and then follow it to the new one.
 */
public record Handover(Ledger from, Ledger to) {
  /** How long the cloud may go on showing a tag that has been replaced. */
  private static final Duration STALE_READS = Backoff.DEADLINE;

  public static void offer(Ledger ledger, MoveRecord.@Nullable Offer offer) {
    ledger.record(LedgerFact.OFFERED, offer == null ? null : Json.write(offer));
  }

  /**
   * Makes the whole move.
   *
   * @param basis the new object's, if it is in another namespace
   */
  public void run(LedgerEntry.@Nullable Basis basis) {
    to.record(
        LedgerFact.INCOMING, Json.write(new MoveRecord.Incoming(from.address(), basis, false)));
    from.record(LedgerFact.MOVING_TO, to.address().path());
    finish();
  }

  /** Finishes a move that was decided, and drops one that was not. */
  public void finish() {
    var incoming =
        new MoveRecord(to.entry()).incoming().filter(it -> it.from().equals(from.address()));
    if (incoming.isEmpty()) {
      return;
    }
    if (new MoveRecord(from.entry()).movingTo().equals(Optional.of(to.address()))) {
      if (!incoming.get().copied()) {
        to.update(own -> copy(own, incoming.get()));
      }
      from.update(it -> pointing(it, to.address()));
    }
    to.record(LedgerFact.INCOMING, null);
  }

  /** Makes the Ledger of a former address point to where the resource is now. */
  public static void redirect(Ledger former, Address now) {
    former.update(it -> pointing(it, now));
  }

  private static LedgerEntry pointing(LedgerEntry entry, Address now) {
    var empty =
        entry.tombstone().withStored(LedgerEntry.OBJECT, LedgerFact.MOVED_TO.key(), now.path());
    return entry.owner() == null ? empty : empty.withOwner(entry.owner());
  }

  private LedgerEntry copy(LedgerEntry own, MoveRecord.Incoming incoming) {
    var old = from.entry();
    var stored = new HashMap<>(old.stored());
    stored.keySet().removeIf(it -> it.endsWith("/" + Guard.ALLOWED));
    // Each stage is planned again, since each may have written the old address somewhere.
    var stages =
        Maps.transformValues(
            old.stages(), it -> new LedgerEntry.StageRecord("", it.outputs(), it.proven()));
    var basis = incoming.basis();
    var owner = own.owner();
    var entry =
        new LedgerEntry(
            from.lineage().afterLeaving(),
            stored,
            Map.copyOf(stages),
            basis == null ? old.basis() : basis,
            old.proven(),
            old.served(),
            old.password(),
            basis == null && old.inForce(),
            basis == null ? old.earlier() : null,
            owner == null || old.owner() == null
                ? owner
                : new LedgerEntry.Owner(owner.cluster(), old.owner().claim(), owner.namespace()));
    for (var fact : List.of(LedgerFact.OFFERED, LedgerFact.MOVING_TO, LedgerFact.MARKED_AT)) {
      entry = entry.withStored(LedgerEntry.OBJECT, fact.key(), null);
    }
    if (basis != null) {
      entry = Requests.madeFromOutside(entry, from.address().namespace()).notThrowaway();
    }
    // An approval that an earlier object of the new name has used must not work again.
    int forgotten = old.forgottenApprovals() + own.approvalsUsed();
    return entry
        .withStored(
            LedgerEntry.OBJECT,
            LedgerFact.FORGOTTEN_APPROVALS.key(),
            forgotten == 0 ? null : Integer.toString(forgotten))
        .withStored(
            LedgerEntry.OBJECT,
            LedgerFact.INCOMING.key(),
            Json.write(new MoveRecord.Incoming(incoming.from(), null, true)));
  }

  /**
   * Records that a run has reached its end, and so has written the new address everywhere. A while
   * later, the old address stops counting as this object's.
   */
  public static void marked(Ledger ledger, Instant now) {
    var entry = ledger.entry();
    if (!entry.saved().containsKey(Lineage.IN_MARKS) || entry.hasLostAccess()) {
      return;
    }
    var since = entry.recorded(LedgerFact.MARKED_AT).map(Instant::parse);
    if (since.isEmpty()) {
      ledger.record(LedgerFact.MARKED_AT, now.toString());
    } else if (now.isAfter(since.get().plus(STALE_READS))) {
      ledger.update(
          it ->
              it.withoutSaved(Lineage.IN_MARKS)
                  .withStored(LedgerEntry.OBJECT, LedgerFact.MARKED_AT.key(), null));
    }
  }
}
