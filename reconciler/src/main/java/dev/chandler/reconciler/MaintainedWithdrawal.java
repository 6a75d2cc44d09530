package dev.chandler.reconciler;

import dev.chandler.core.Blueprint;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Requests;
import dev.chandler.core.StagePipeline;
import dev.chandler.reconciler.WithdrawalOutcome.Unfinished;
import java.util.Objects;

/**
 * Follows the withdrawal that one reconcile's maintenance makes, if any: it records how far that
 * has come, tells the status, and has it retried.
 */
record MaintainedWithdrawal(
    Pipelines<?> pipelines, Ledger ledger, LedgerEntry.Basis basis, Narrowing.Narrowed narrowed) {
  /** The last applied blueprint, without the access that is to go. */
  Blueprint blueprint() {
    return pipelines
        .stored()
        .kind()
        .blueprintFrom(basis, ledger, Outputs.of(narrowed.spec()), narrowed.references());
  }

  /** Whether the stages must run for the sake of the withdrawal. */
  boolean isDue() {
    return narrowed.withdraws() || record().isOutstanding(narrowed);
  }

  void begin() {
    Withdrawals.record(ledger, narrowed.references());
    record().begin(narrowed);
  }

  /**
   * Takes in the end of a run. One that fails after the access has gone is no failed withdrawal.
   */
  void ran(StagePipeline pipeline, Progress progress) {
    var unfinished = Unfinished.after(narrowed.fields(), pipeline, progress);
    if (unfinished.isEmpty()) {
      record().finish(narrowed);
      pipelines.memory().maintenanceBackoff().reset();
    } else if (isOutstanding()) {
      pipelines.retryWithdrawal(unfinished.get());
      return;
    }
    reportFinished();
  }

  /** Takes in a failure outside the stages. */
  void failed(Failure failure) {
    if (isOutstanding()) {
      var obstacle = failure.progress(pipelines.memory().maintenanceBackoff());
      pipelines.retryWithdrawal(Unfinished.of(narrowed.fields(), obstacle));
    } else {
      reportFinished();
    }
  }

  /** Reports the notes of the steps that find out for themselves what to withdraw. */
  void reportNotes() {
    var stages = ledger.entry().stages();
    if (stages.values().stream().allMatch(it -> it.outputs().notes().isEmpty())) {
      return;
    }
    var notes =
        blueprint().steps(ledger.entry()).entrySet().stream()
            .filter(it -> it.getValue().onlyWithdraws())
            .map(it -> stages.get(it.getKey().name()))
            .filter(Objects::nonNull)
            .flatMap(it -> it.outputs().notes().stream())
            .toList();
    if (!notes.isEmpty()) {
      pipelines.status().withdrawal(new WithdrawalOutcome.Unchecked(notes));
    }
  }

  private void reportFinished() {
    if (narrowed.fields().isEmpty()) {
      reportNotes();
      return;
    }
    var awaited =
        narrowed.references().keySet().stream()
            .filter(it -> !basis.references().containsKey(it.toString()))
            .toList();
    pipelines.status().withdrawal(new WithdrawalOutcome.Applied(narrowed.fields(), awaited));
  }

  private boolean isOutstanding() {
    return record().isOutstanding(narrowed)
        || (pipelines.stored().kind().answersRequests()
            && new Requests(ledger.entry()).includeWithdrawal());
  }

  private WithdrawalRecord record() {
    return new WithdrawalRecord(ledger, basis);
  }
}
