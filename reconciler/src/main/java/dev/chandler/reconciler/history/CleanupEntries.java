package dev.chandler.reconciler.history;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.core.Change;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Optional;

/**
 * Records a purge, or the forgetting of a record, in the history of the deleted object. A request
 * that only asks to see its plan gets no entry. Neither method fails.
 */
public record CleanupEntries(CleanupRequest request, Histories histories) {
  private String uid() {
    return request.getMetadata().getUid();
  }

  /** Records the plan, before any of it is applied. */
  public void intends(KindType<?, ?> kind, Ledger ledger, Change change) {
    var namespace =
        Optional.ofNullable(ledger.entry().owner())
            .map(LedgerEntry.Owner::namespace)
            .map(LedgerEntry.Namespace::uid);
    var actions =
        new Redaction(kind, MissingNode.getInstance()).knowing(ledger.entry()).actions(change);
    histories.update(
        new History.Key(Ledgers.keyOf(ledger.address()), namespace.orElse("")),
        history -> {
          if (!history.note(Fact.CLEANUP_REQUEST, uid())) {
            return;
          }
          var purges = request.getSpec().operation() == CleanupRequest.Operation.Purge;
          // A request's spec cannot be changed, so its creator both asked and approved.
          var user = new Stamps(request.getMetadata()).ofGeneration(1).orElse(HistoryEntry.UNKNOWN);
          var entry = history.open(Track.CLEANUP, purges ? Event.Purge : Event.Forget);
          entry.askedBy = List.of(user);
          entry.begin(actions);
          if (change.needsApproval()) {
            entry.approve(change.id(), user);
          }
          history.restartExpiry();
        });
  }

  /** Records the last answer. The Ledger may have gone by now, so this searches for the entry. */
  public void ended(ObjectKey object, CleanupRequest.Answer answer) {
    histories.unsaved(object).forEach(it -> histories.update(it, history -> end(history, answer)));
    try {
      histories.inAnyNamespace(object).stream()
          .filter(it -> uid().equals(it.facts().get(Fact.CLEANUP_REQUEST)))
          .forEach(it -> histories.update(it.key(), history -> end(history, answer)));
    } catch (RuntimeException e) {
      Histories.warn(new History.Key(object, ""), e);
    }
  }

  private void end(HistoryDraft history, CleanupRequest.Answer answer) {
    var entry = history.find(Track.CLEANUP).orElse(null);
    if (entry == null || !history.fact(Fact.CLEANUP_REQUEST).equals(uid())) {
      return;
    }
    var isDone = answer.outcome() == CleanupRequest.Outcome.Done;
    entry.end(Outcome.saying(isDone ? Result.Applied : Result.Failed, answer.message()));
    if (isDone) {
      history.endResource();
    }
  }
}
