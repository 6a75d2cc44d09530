package dev.chandler.reconciler;

import dev.chandler.api.Annotations;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.Requests;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.Consumers;
import dev.chandler.reconciler.cluster.StoredObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Builds the blueprints and stage pipelines of one reconcile, and records the results of their
 * runs.
 */
record Pipelines<S>(
    StoredObject<S> stored,
    ClusterReader reader,
    Environment environment,
    ObjectMemory memory,
    StatusWriter status) {
  Blueprint blueprint(S spec, Dependencies dependencies, Ledger ledger) {
    var blueprint = undescribed(spec, dependencies, ledger);
    status.describe(blueprint, ledger);
    return blueprint;
  }

  /** A blueprint that the status does not follow. */
  Blueprint undescribed(S spec, Dependencies dependencies, Ledger ledger) {
    return stored
        .kind()
        .logic()
        .blueprint(
            spec,
            BlueprintContext.of(
                ledger, stored.object().getMetadata().getGeneration(), dependencies.outputs()));
  }

  StagePipeline pipeline(Ledger ledger, Adoption adoption, boolean recheck, boolean asked) {
    var options =
        new ReconcileOptions(
            recheck, asked, stored.object().annotation(Annotations.APPROVE), adoption);
    return new StagePipeline(ledger, environment.names(), memory.backoff(), options, status);
  }

  /**
   * Whether this reconcile must check for drift. Approving a Ready object's optional plan also
   * makes a check due, because only a drift check applies that plan.
   */
  boolean isDriftCheckDue(boolean asked) {
    var object = stored.object();
    var optional = object.status().is(Status.READY) ? object.status().plan() : null;
    return asked
        || (optional != null && optional.id().equals(object.annotation(Annotations.APPROVE)))
        || memory.isDriftCheckDue();
  }

  /** The object's password rotation. Empty if the object has no password under this spec. */
  Optional<Rotation> rotation(S spec, Ledger ledger) {
    return stored
        .kind()
        .passwordRules(spec)
        .filter(
            _ ->
                stored.kind().logic() instanceof HasPassword<S> logic
                    && logic.usesPassword(spec, ledger.entry()))
        .map(
            rules ->
                new Rotation(
                    new PasswordSources(stored.key(), (CloudSpec) spec, rules, reader),
                    stored.object().annotation(Annotations.ROTATE),
                    ledger,
                    consumers(ledger),
                    environment.clock(),
                    memory));
  }

  /** Whether a password change has begun, and the Secret's password may no longer work. */
  boolean isChangingPassword(LedgerEntry entry, LedgerEntry.Basis basis) {
    var kind = stored.kind();
    return !Rotation.isBehind(entry, stored.object().status())
        && kind.passwordRules(basis.spec().as(kind.specType()))
            .filter(it -> Rotation.isUnfinished(entry, it))
            .isPresent();
  }

  Consumers consumers(Ledger ledger) {
    return new FormerConsumers(stored.kind(), ledger, reader, environment.consumers());
  }

  /** Records what other objects now ask of this one, and lists them in the status. */
  void receiveRequests(Ledger ledger, BooleanSupplier mayWrite) {
    if (!stored.kind().isCloud()) {
      return;
    }
    var users = new Users(stored.key(), stored.object().getSpec(), reader, environment);
    var requests = users.requests(ledger.entry());
    var earlier = new Requests(ledger.entry()).received();
    if (!requests.equals(earlier) && mayWrite.getAsBoolean()) {
      if (requests.stream().anyMatch(it -> it.permitted() && hasNewDoubt(it.user(), earlier))) {
        memory.forceDriftCheck();
        memory.requeueBy(environment.clock().instant());
      }
      status.history().requestedBy(earlier, requests);
      Requests.receive(ledger, requests);
    }
    status.usedBy(users.list(requests));
    if (users.isIncomplete()) {
      memory.requeueBy(memory.nextPoll());
    }
  }

  private static boolean hasNewDoubt(ReceivedRequest.User user, List<ReceivedRequest> earlier) {
    return earlier.stream()
        .map(ReceivedRequest::user)
        .anyMatch(it -> it.address().equals(user.address()) && it.doubts() < user.doubts());
  }

  /** Whether the object has {@code spec.drift: Report}, which no Preset can give it. */
  boolean reports() {
    return ReportableSpec.reports(stored.object().getSpec());
  }

  boolean isSuspended() {
    return stored.object().getSpec() instanceof ManagedSpec managed && managed.suspends();
  }

  /** Records the outcome of a drift check. If the check failed, the next reconcile repeats it. */
  void recordDriftCheck(StagePipeline pipeline, boolean wasDue, Instant started) {
    if (pipeline.hasFailedCheck()) {
      memory.forceDriftCheck();
    } else if (wasDue) {
      memory.checkedDriftAt(started);
    }
  }

  /** Says in the status that access has not been withdrawn, and schedules the next attempt. */
  void retryWithdrawal(WithdrawalOutcome.Unfinished unfinished) {
    status.withdrawal(unfinished);
    unfinished.scheduleRetry(memory);
  }

  /**
   * Publishes the proven Secrets. Call this once a pipeline has reached its end, which shows that
   * the Ledger's password works.
   */
  void publishProven(Ledger ledger, Publishing<S> publishing) {
    ledger.record(LedgerFact.PASSWORD_REPLACED, null);
    publishing.publish(ledger.entry());
    status.published(ledger.entry().password());
  }
}
