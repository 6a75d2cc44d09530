package dev.chandler.reconciler.history;

import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Optional;

/**
 * Adds the entries of both sides of a move. The new name gets a copy of the resource's entries, and
 * the old name keeps them, so that a move erases nothing.
 */
record MoveEntries(
    StoredObject<?> stored, ClusterReader reader, Ledgers ledgers, Histories histories) {
  void addArrival(HistoryDraft history, Ledger ledger) {
    var named = new MoveIntent(stored.object()).from();
    var from =
        ledger.lineage().former().stream()
            .filter(it -> named.equals(Optional.of(Ledgers.keyOf(it))))
            .findFirst()
            .orElse(null);
    if (from == null || !history.note(Fact.MOVED_FROM, from.describe())) {
      return;
    }
    history.note(Fact.MOVED_TO, "");
    try {
      history.inherit(entriesOf(from));
    } catch (Failure unreadableLedger) {
      Histories.warn(new History.Key(Ledgers.keyOf(from), ""), unreadableLedger);
    }
    var entry =
        history
            .find(Track.CHANGE)
            .filter(it -> it.event == Event.Create)
            .orElseGet(() -> history.open(Track.CHANGE, Event.Move));
    var giver =
        reader
            .object(stored.kind(), from.namespace(), from.name())
            .flatMap(it -> giver(it, stored.key()));
    entry.event = Event.Move;
    entry.through = List.of(new HistoryEntry.Source(from.describe(), giver.stream().toList()));
  }

  /**
   * The old Ledger says whose resource it was. Unless it also says that the resource has left, the
   * former name is only recalled from a status, which a tenant may be able to write.
   */
  private List<History.Item> entriesOf(Address from) {
    var old = ledgers.open(from).entry();
    return Optional.ofNullable(old.owner())
        .filter(_ -> new MoveRecord(old).movedTo().isPresent())
        .filter(_ -> Ledgers.keyOf(ledgers.follow(from)).equals(stored.key()))
        .map(LedgerEntry.Owner::namespace)
        .map(it -> histories.itemsIfReadable(new History.Key(Ledgers.keyOf(from), it.uid())))
        .orElse(List.of())
        .stream()
        .filter(it -> !it.past() && !isDeparture(it.entry()))
        .toList();
  }

  private static boolean isDeparture(HistoryEntry entry) {
    return entry.event() == Event.Move && entry.through().isEmpty();
  }

  /**
   * Records that the resource has left.
   *
   * @param isGiver false for an object that has come after the move, and so did not ask for it
   */
  void addDeparture(HistoryDraft history, Address to, boolean isGiver) {
    var isNews = history.fact(Fact.MOVED_TO).isEmpty();
    history.note(Fact.MOVED_TO, to.namespace());
    history.forgetResource();
    if (isNews && isGiver) {
      var entry = history.add(Event.Move);
      entry.askedBy =
          List.of(giver(stored.object(), Ledgers.keyOf(to)).orElse(HistoryEntry.UNKNOWN));
      entry.end(Outcome.saying(Result.Applied, "It has moved to " + to.describe()));
    }
  }

  private static Optional<String> giver(ChandlerObject<?> old, ObjectKey to) {
    return new MoveIntent(old)
        .to()
        .filter(to::equals)
        .map(
            _ ->
                new Stamps(old.getMetadata())
                    .ofRequest(Annotations.MOVE_TO, old.annotation(Annotations.MOVE_TO)));
  }
}
