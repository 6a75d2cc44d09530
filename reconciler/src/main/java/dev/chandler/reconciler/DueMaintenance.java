package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import java.util.function.BooleanSupplier;

/**
 * The maintenance with which a reconcile ends, however its steps have ended. It is due unless a
 * step has said otherwise, since a step that fails returns nothing.
 */
final class DueMaintenance<S> {
  private final Pipelines<S> pipelines;
  private final OwnLedger own;
  private final Moves<S> moves;
  private final Maintenance<S> maintenance;
  private final Reporting<S> reporting;
  private boolean isDue = true;

  DueMaintenance(Reporting<S> reporting, OwnLedger own, Moves<S> moves) {
    this.pipelines = reporting.pipelines();
    this.own = own;
    this.moves = moves;
    this.maintenance = new Maintenance<>(pipelines, reporting.narrowing(), reporting.publishing());
    this.reporting = reporting;
  }

  /** Records that the resources are not this object's to change, or that the work has been done. */
  void skip() {
    isDue = false;
  }

  /** Records how a run of the present spec's stages has ended. */
  void follow(Progress progress, LedgerEntry entry) {
    var kind = pipelines.stored().kind();
    // A held plan may block a withdrawal of access, even if part of its spec has been applied.
    isDue =
        !kind.isPrivileged()
            && switch (progress) {
              case Progress.Stalled stalled ->
                  entry.earlier() != null || (stalled.held() != null && !entry.inForce());
              case Progress.Waiting waiting ->
                  waiting.reason() == Reason.WaitingForDependency
                      && kind.answersRequests()
                      && entry.earlier() != null;
              case Progress.Done _ -> false;
            };
  }

  void run(boolean driftCheckDue) {
    if (!isDue || !pipelines.stored().kind().isManaged()) {
      return;
    }
    try {
      own.open().filter(moves::reclaims).ifPresent(it -> maintain(it, driftCheckDue));
    } catch (Failure retriedLater) {
      pipelines.memory().requeueBy(pipelines.memory().nextPoll());
    }
  }

  private void maintain(Ledger ledger, boolean driftCheckDue) {
    BooleanSupplier isStandby = () -> own.isStandby(ledger);
    if (ledger.entry().basis() != null) {
      pipelines.receiveRequests(ledger, () -> !isStandby.getAsBoolean());
      pipelines.status().linksFrom(ledger);
    }
    if (pipelines.reports() || ledger.entry().isBound()) {
      var _ = reporting.withdraw(ledger, isStandby, driftCheckDue);
    } else {
      maintenance.run(ledger, isStandby, driftCheckDue);
    }
  }
}
