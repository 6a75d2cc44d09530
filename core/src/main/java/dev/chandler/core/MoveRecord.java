package dev.chandler.core;

import java.util.HashSet;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one Ledger says about a move from or to its address. {@link Handover} writes it. */
public record MoveRecord(LedgerEntry entry) {
  /**
   * An object's consent to a move. While it stands, that object changes nothing.
   *
   * @param namespaceUid that of the new namespace in the cluster that made the offer, if the
   *     namespace existed then
   */
  public record Offer(Address to, String cluster, @Nullable String namespaceUid) {}

  /**
   * A move that the new object has begun.
   *
   * @param basis replaces the old basis, whose references were written for another namespace
   * @param copied whether the Ledger has the old one's content by now
   */
  public record Incoming(Address from, LedgerEntry.@Nullable Basis basis, boolean copied) {}

  public Optional<Offer> offer() {
    return entry.recorded(LedgerFact.OFFERED).map(it -> Json.read(it, Offer.class));
  }

  public Optional<Incoming> incoming() {
    return entry.recorded(LedgerFact.INCOMING).map(it -> Json.read(it, Incoming.class));
  }

  /** The new address, while the move is decided and this Ledger still has its content. */
  public Optional<Address> movingTo() {
    return entry.recorded(LedgerFact.MOVING_TO).map(Address::parse);
  }

  /** The new address, once this Ledger only points there. */
  public Optional<Address> movedTo() {
    return entry.recorded(LedgerFact.MOVED_TO).map(Address::parse);
  }

  /** Whether the resources are no longer those of the object at this address. */
  public boolean hasLeft() {
    return movingTo().isPresent() || movedTo().isPresent();
  }

  /** Whether the resources may still have the tags or marks of an earlier address. */
  public boolean awaitsMarks() {
    return entry.saved().containsKey(Lineage.IN_MARKS)
        && entry.recorded(LedgerFact.MARKED_AT).isEmpty();
  }

  /**
   * The address at which a resource's Ledger is now. That is the given address unless the resource
   * has moved, and its record is still there.
   */
  public static Address follow(Address start, Function<Address, LedgerEntry> read) {
    var seen = new HashSet<Address>();
    var address = start;
    var entry = read.apply(start);
    while (new MoveRecord(entry).movedTo().isPresent() && seen.add(address)) {
      address = new MoveRecord(entry).movedTo().orElseThrow();
      entry = read.apply(address);
    }
    return Lineage.formerIn(entry).contains(start) ? address : start;
  }
}
