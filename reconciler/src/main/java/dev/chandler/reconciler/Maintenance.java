package dev.chandler.reconciler;

import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.Requests;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Maintains the last applied spec while the current spec cannot be applied, because it is invalid,
 * is waiting for something, or is held for approval. Maintenance withdraws access, answers
 * requests, repairs drift and replaces a refused password, so that a tenant cannot delay these by
 * editing the spec.
 */
final class Maintenance<S> {
  private final KindType<S, ?> kind;
  private final Pipelines<S> pipelines;
  private final Narrowing<S> narrowing;
  private final Publishing<S> publishing;
  private final ObjectMemory memory;
  private final StatusWriter status;

  Maintenance(Pipelines<S> pipelines, Narrowing<S> narrowing, Publishing<S> publishing) {
    this.kind = pipelines.stored().kind();
    this.pipelines = pipelines;
    this.narrowing = narrowing;
    this.publishing = publishing;
    this.memory = pipelines.memory();
    this.status = pipelines.status();
  }

  /**
   * Runs the maintenance that is due. The Ledger's basis is not changed, so every reconcile finds
   * the same work until it is done.
   */
  void run(Ledger ledger, BooleanSupplier isStandby, boolean driftCheckDue) {
    var entry = ledger.entry();
    var basis = entry.lastAppliedBasis().orElse(null);
    var hasResources =
        entry.served() || (kind.grantsAccess() && new RecordedResources(kind, entry).any());
    if (basis == null || !hasResources || !(narrowing.isAdmitted() || kind.grantsAccess())) {
      return;
    }
    var narrowed = narrowing.of(basis, ledger).orElse(null);
    if (narrowed == null) {
      return;
    }
    var mayRepair =
        narrowing.isAdmitted() && entry.basisInForce().isPresent() && !pipelines.isSuspended();
    var checksDrift = new AtomicBoolean(mayRepair && driftCheckDue);
    var last = pipelines.stored().object().status();
    var rotation =
        pipelines
            .rotation(Json.convert(narrowed.spec(), kind.specType()), ledger)
            .filter(_ -> mayRepair);
    // StageRuns leaves such a change to maintenance, which finishes it even if it may not repair.
    var finishesPasswordChange =
        narrowing.isAdmitted()
            && new WithdrawalRecord(ledger, basis).exists()
            && pipelines.isChangingPassword(entry, basis);
    var keepsLogin =
        rotation.isPresent()
            || finishesPasswordChange
            || (mayRepair && last.hasReason(Reason.LoginRefused.name()));
    var requests = new Requests(entry);
    var answers =
        kind.answersRequests()
            && (mayRepair ? requests.haveChanged() : requests.includeWithdrawal());
    var withdrawal = new MaintainedWithdrawal(pipelines, ledger, basis, narrowed);
    if ((!withdrawal.isDue() && !checksDrift.get() && !keepsLogin && !answers)
        || isStandby.getAsBoolean()) {
      withdrawal.reportNotes();
      return;
    }

    Supplier<Progress> stages =
        () -> runPipeline(withdrawal, checksDrift.getAndSet(false), keepsLogin);
    try {
      withdrawal.begin();
      var progress = rotation.map(it -> it.around(stages, last)).orElseGet(stages);
      status.history().maintained(ledger, progress);
      report(progress, ledger.entry(), keepsLogin, narrowed.withdraws());
    } catch (Failure failure) {
      withdrawal.failed(failure);
      throw failure;
    }
  }

  private Progress runPipeline(
      MaintainedWithdrawal withdrawal, boolean checksDrift, boolean keepsLogin) {
    var ledger = withdrawal.ledger();
    var environment = pipelines.environment();
    var started = environment.clock().instant();
    var pipeline =
        new StagePipeline(
            ledger,
            environment.names(),
            memory.maintenanceBackoff(),
            new ReconcileOptions(checksDrift, "", Adoption.NOT_ASKED),
            status.ofMaintenance(checksDrift));
    var progress = pipeline.maintain(withdrawal.blueprint(), narrowing.isAdmitted());
    withdrawal.ran(pipeline, progress);
    if (pipeline.hasChanged()) {
      // A held plan's id depends on the state that it starts from, so requeue to plan it again.
      // A write that has failed counts as a change too, and must not be repeated without a pause.
      memory.requeueBy(
          progress instanceof Progress.Done && pipeline.unfinishedLink().isEmpty()
              ? environment.clock().instant()
              : memory.maintenanceBackoff().nextAttempt());
    }
    if (progress instanceof Progress.Done done && done.outputs().is(Outputs.RETRY)) {
      memory.requeueBy(memory.nextPoll());
    }
    if (pipeline.unfinishedLink().orElse(null) instanceof Progress.Waiting waiting
        && waiting.retryAt() != null) {
      memory.requeueBy(waiting.retryAt());
    }
    pipelines.recordDriftCheck(pipeline, checksDrift, started);
    if (keepsLogin && progress instanceof Progress.Done) {
      pipelines.publishProven(ledger, publishing);
    } else if (kind.logic() instanceof TemplateInstance && ledger.entry().hasLostAccess()) {
      // An object that is not Available publishes nothing later, so its Secret would keep what it
      // has lost.
      publishing.publish(ledger.entry());
    }
    return progress;
  }

  /**
   * Reports what maintenance has learned about the login. The rest of the status still describes
   * the current spec.
   */
  private void report(Progress progress, LedgerEntry entry, boolean keepsLogin, boolean withdraws) {
    if (progress instanceof Progress.Waiting waiting && waiting.retryAt() != null) {
      memory.requeueBy(waiting.retryAt());
    }
    var loginWorks =
        progress instanceof Progress.Done
            || (progress instanceof Progress.Waiting waiting
                && waiting.reason() == Reason.Rotating);
    if (progress instanceof Progress.Stalled stalled && stalled.reason() == Reason.LoginRefused) {
      status.override(stalled);
    } else if (entry.hasLostAccess() || (keepsLogin && Rotation.isReplacingRefused(entry))) {
      status.available(false);
    } else if (keepsLogin && loginWorks && !(withdraws && kind.grantsAccess())) {
      status.available(true);
    }
  }
}
