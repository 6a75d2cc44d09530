package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.core.Address;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import java.util.List;
import java.util.Optional;

/**
 * Finds the entry that a plan belongs to, and opens one if the plan's cause has none yet.
 *
 * @param basis empty until the reconcile has come as far as its stages
 * @param users the objects whose requests of this one have just changed
 */
record Causes(HistoryDraft history, Optional<BasisChange> basis, List<Address> users) {
  /** Closes an entry about another object's change once that change has been replaced or undone. */
  void dropOutdated() {
    history
        .find(Track.CHANGE)
        .filter(it -> it.event == Event.Follow)
        .filter(
            _ -> basis.filter(it -> !it.digest().equals(history.fact(Fact.FOLLOWED))).isPresent())
        .filter(it -> !it.hasActions() || basis.orElseThrow().from().isPresent())
        .ifPresent(EntryDraft::abandon);
  }

  /** The entry of the change to the basis, if there is such a change. */
  Optional<EntryDraft> ofBasis() {
    var open = history.find(Track.CHANGE);
    var change = basis.filter(BasisChange::comesFromOthers).orElse(null);
    if (change == null) {
      return open;
    }
    var entry =
        open.orElseGet(
            () -> {
              var following = history.open(Track.CHANGE, Event.Follow);
              following.changes = change.changes();
              history.note(Fact.FOLLOWED, change.digest());
              return following;
            });
    if (entry.through.isEmpty()) {
      entry.through = change.sources();
    }
    return Optional.of(entry);
  }

  /**
   * The entry of a plan for the present spec. If the basis is the one in force, no edit asks for
   * the plan, and so other work that is under way comes first.
   *
   * @param needsApproval with no other cause, only drift can have led to such a plan
   */
  EntryDraft ofPlan(boolean needsApproval) {
    return basis
        .filter(BasisChange::isNew)
        .flatMap(_ -> ofBasis())
        .or(() -> history.find(Track.ROTATION).filter(_ -> !needsApproval))
        .or(() -> history.find(Track.UPKEEP))
        .or(() -> history.find(Track.CHANGE))
        .orElseGet(() -> needsApproval ? ofDrift() : ofUpkeep());
  }

  /** The entry of a plan for the last applied spec, which no open edit has any part in. */
  EntryDraft ofMaintenance() {
    return history
        .find(Track.ROTATION)
        .or(() -> history.find(Track.UPKEEP))
        .orElseGet(this::ofUpkeep);
  }

  EntryDraft ofDrift() {
    return history
        .find(Track.UPKEEP)
        .filter(it -> it.event == Event.Drift)
        .orElseGet(() -> history.open(Track.UPKEEP, Event.Drift));
  }

  private EntryDraft ofUpkeep() {
    var entry = history.open(Track.UPKEEP, users.isEmpty() ? Event.Upkeep : Event.Follow);
    entry.through =
        users.stream().map(it -> new HistoryEntry.Source(it.describe(), List.of())).toList();
    return entry;
  }
}
