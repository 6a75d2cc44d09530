package dev.chandler.reconciler;

import dev.chandler.api.Status;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import java.util.Map;
import java.util.Optional;

/** The points at which being throwaway concerns the reconcile of an object that is not deleted. */
record ThrowawayReconcile<S>(Pipelines<S> pipelines, ThrowawayMark<S> mark, OwnLedger own) {
  /**
   * Clears the mark, or deletes the object at the end of its ttl. It needs no valid spec, so a
   * stalled object expires too. The status only says whether the Ledger is worth reading.
   *
   * @return the result of the reconcile, if the object has been deleted
   */
  Optional<Progress> keepOrExpire(boolean isAdmitted) {
    var object = pipelines.stored().object();
    if (object.status().throwaway() == null) {
      return Optional.empty();
    }
    var ledger =
        own.open()
            .filter(it -> !new MoveRecord(it.entry()).hasLeft() && !own.isStandby(it))
            .orElse(null);
    if (ledger != null) {
      mark.dropIfKept(ledger);
    }
    if (ledger == null || !ledger.entry().isThrowaway()) {
      pipelines.status().throwaway(null);
      return Optional.empty();
    }
    if (!isAdmitted || !new Expiry<>(pipelines, mark).isDue(ledger)) {
      return Optional.empty();
    }
    pipelines.environment().api().deleteUnchanged(object);
    return Optional.of(
        Progress.Waiting.forEvent(Reason.Expired, "Its ttl has ended, so it is being deleted"));
  }

  /** Marks a new object. Call this before the Ledger has a basis. */
  void markIfNew(S spec, Map<Reference, Outputs> references, Ledger ledger) {
    var status = pipelines.stored().object().status();
    mark.setIfNew(spec, references, ledger, status, pipelines.environment());
    mark.dropIfKept(ledger);
    if (!ledger.entry().isThrowaway()) {
      pipelines.status().throwaway(null);
    } else if (status.throwaway() == null) {
      pipelines.status().throwaway(new Status.Throwaway(null));
      if (new Expiry<>(pipelines, mark).isDue(ledger)) {
        pipelines.memory().requeueBy(pipelines.environment().clock().instant());
      }
    }
  }

  /** The result of a reconcile that has made the object Ready, with a note for its status. */
  Progress.Done noted(Progress.Done done, Ledger ledger) {
    return new Progress.Done(done.outputs().plus(mark.note(ledger.entry())));
  }
}
