package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ProvidesAccount;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs one reconcile's stages, as many times as a change of password or of Secret needs. */
final class StageRuns<S> {
  /**
   * How long an unfinished password change blocks a later spec. After that the later spec is tried,
   * since it may be what fixes the stuck change.
   */
  private static final Duration LONGEST_PASSWORD_CHANGE = Duration.ofMinutes(30);

  /**
   * How the stages have ended.
   *
   * @param unfinished what keeps the object from being Ready, even if they have run to their end
   */
  record Result(Progress progress, Optional<Progress> unfinished) {
    Result(Progress progress) {
      this(progress, Optional.empty());
    }
  }

  /** What a run applies, and on what terms. */
  record Target(LedgerEntry.Basis basis, Adoption adoption, boolean hasAllDependencies) {}

  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final Environment environment;
  private final ObjectMemory memory;
  private final StatusWriter status;
  private final Pipelines<S> pipelines;
  private final OwnLedger own;
  private final Publishing<S> publishing;
  private final DueMaintenance<S> maintenance;

  StageRuns(
      Pipelines<S> pipelines,
      OwnLedger own,
      Publishing<S> publishing,
      DueMaintenance<S> maintenance) {
    this.kind = pipelines.stored().kind();
    this.object = pipelines.stored().object();
    this.environment = pipelines.environment();
    this.memory = pipelines.memory();
    this.status = pipelines.status();
    this.pipelines = pipelines;
    this.own = own;
    this.publishing = publishing;
    this.maintenance = maintenance;
  }

  /**
   * Finishes a password change using the spec that the change began with, so that a later edit
   * cannot keep the new password out of the Secret. The result is empty unless the reconcile must
   * wait for the change. If access has been withdrawn from that spec, running it would give the
   * access back, so the change is left to {@link Maintenance}.
   */
  Optional<Progress> finishPasswordChange() {
    var ledger = object.status().password() == null ? null : own.open().orElse(null);
    var basis = ledger == null ? null : ledger.entry().basis();
    if (ledger == null
        || basis == null
        || !pipelines.isChangingPassword(ledger.entry(), basis)
        || new WithdrawalRecord(ledger, ledger.entry().basisInForce().orElse(basis)).exists()
        || own.isStandby(ledger)) {
      return Optional.empty();
    }
    var giveUp =
        Instant.ofEpochSecond(requireNonNull(ledger.entry().password()).since())
            .plus(LONGEST_PASSWORD_CHANGE);
    var target = new Target(basis, Adoption.NOT_ASKED, false);
    return kind.lastBlueprint(ledger)
        .map(it -> runPipeline(it, ledger, target, false).progress())
        .filter(
            it -> it instanceof Progress.Waiting && environment.clock().instant().isBefore(giveUp));
  }

  /** Runs the stages of the present spec. */
  Result advance(S spec, Dependencies dependencies, Target target, Ledger ledger) {
    var runs = new ArrayList<Result>();
    Supplier<Progress> stages =
        () -> {
          var asked = runs.isEmpty() && object.awaitsReconcile();
          runs.add(
              runPipeline(pipelines.blueprint(spec, dependencies, ledger), ledger, target, asked));
          return runs.getLast().progress();
        };
    var progress =
        spec instanceof CloudSpec cloud
            ? pipelines
                .rotation(spec, ledger)
                .map(it -> it.around(stages, object.status()))
                .orElseGet(() -> overlap(cloud, ledger).around(stages))
            : markingAdoption(ledger, target.adoption(), stages);
    return new Result(progress, runs.getLast().unfinished());
  }

  private Overlap overlap(CloudSpec spec, Ledger ledger) {
    return new Overlap(pipelines.stored().key(), spec, ledger, pipelines.consumers(ledger), memory);
  }

  /**
   * Runs the stages, and saves an adoption by a privileged kind in the Ledger. Such a kind has no
   * output that records an adoption, and {@code spec.adopt} may be removed later.
   */
  private Progress markingAdoption(Ledger ledger, Adoption adoption, Supplier<Progress> stages) {
    var progress = stages.get();
    if (progress instanceof Progress.Done
        && adoption == Adoption.ALLOWED
        && kind.isPrivileged()
        && ledger.entry().hasSpentApproval()) {
      ledger.save(Map.of(Outputs.ADOPTED, ""));
    }
    return progress;
  }

  private Result runPipeline(Blueprint blueprint, Ledger ledger, Target target, boolean asked) {
    var started = environment.clock().instant();
    var recheck = pipelines.isDriftCheckDue(asked);
    var pipeline = pipelines.pipeline(ledger, target.adoption(), recheck, asked);
    var before = ledger.entry();
    var progress = pipeline.advance(blueprint, target.basis());
    if (before.isBound() && ledger.entry().proven() == null) {
      publishing.withdraw(before);
    }
    maintenance.follow(progress, ledger.entry());
    if (pipeline.hasChanged() || progress instanceof Progress.Done) {
      WithdrawalRecord.clear(ledger);
    }
    WithdrawalOutcome.Unfinished.after(List.of(), pipeline, progress)
        .ifPresent(pipelines::retryWithdrawal);
    pipelines.recordDriftCheck(pipeline, recheck, started);
    if (progress instanceof Progress.Done done) {
      afterLastStage(done.outputs(), ledger, target.hasAllDependencies());
      if (pipeline.unfinishedLink().isEmpty()) {
        memory.backoff().reset();
      }
    }
    return new Result(
        progress, pipeline.heldRepair().<Progress>map(it -> it).or(pipeline::unfinishedLink));
  }

  private void afterLastStage(Outputs outputs, Ledger ledger, boolean hasAllDependencies) {
    status.reachedEnd();
    ledger.record(LedgerFact.WITHDRAWALS, null);
    Handover.marked(ledger, environment.clock().instant());
    pipelines.publishProven(ledger, publishing);
    // A rotation waits for new pods, which can start only if the object is Available. An object
    // that grants access also reaches the end while it lacks a dependency.
    if (ledger.entry().password() != null
        && (!kind.grantsAccess() || (hasAllDependencies && !ledger.entry().hasLostAccess()))) {
      status.available(true);
    }
    if (kind.logic() instanceof ProvidesAccount) {
      new StateOwnership(object, ledger, pipelines.reader(), environment, status).maintain(outputs);
    }
    if (outputs.text(Outputs.PENDING).isPresent() || outputs.is(Outputs.RETRY)) {
      memory.requeueBy(memory.nextPoll());
    }
  }
}
