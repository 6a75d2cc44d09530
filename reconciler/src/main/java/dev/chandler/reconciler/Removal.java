package dev.chandler.reconciler;

import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Failure;
import dev.chandler.core.Handover;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StagePipeline;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.RemovalDecision.Destroy;
import dev.chandler.reconciler.RemovalDecision.DropLedger;
import dev.chandler.reconciler.RemovalDecision.Leave;
import dev.chandler.reconciler.RemovalDecision.NothingMade;
import dev.chandler.reconciler.RemovalDecision.Retain;
import dev.chandler.reconciler.RemovalDecision.RetainUnrecorded;
import dev.chandler.reconciler.RemovalDecision.Wait;
import dev.chandler.reconciler.RemovalDecision.Withdraw;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.Optional;

/** One reconcile of an object that is being deleted. It does what {@link RemovalRules} decides. */
final class Removal<S> {
  private static final Progress DONE = new Progress.Done(Outputs.NONE);

  private final Deletion<S> deletion;
  private final ChandlerObject<S> object;
  private final Environment environment;
  private final Backoff backoff;
  private final StatusWriter status;
  private final Departure<S> departure;
  private final FormerName<S> formerName;
  private final RetentionRecord<S> retention;
  private final ThrowawayRemoval<S> throwaway;

  Removal(
      StoredObject<S> stored,
      ClusterReader reader,
      Environment environment,
      ObjectMemory memory,
      StatusWriter status) {
    this.deletion = Deletion.of(stored, reader, environment);
    this.object = stored.object();
    this.environment = environment;
    this.backoff = memory.backoff();
    this.status = status;
    this.departure = new Departure<>(stored, reader, environment);
    this.formerName =
        new FormerName<>(stored, deletion.cluster(), reader, environment, memory, status);
    this.retention = new RetentionRecord<>(deletion, departure);
    this.throwaway = new ThrowawayRemoval<>(deletion);
  }

  /**
   * Carries out the deletion policy. {@link Progress.Done} means that the finalizer may be removed.
   */
  Progress run() {
    if (throwaway.isLikely()) {
      status.history().mayBeThrowaway();
    }
    return switch (new RemovalRules<>(deletion).decide()) {
      case NothingMade _ -> recordAnyLedger();
      case DropLedger _ -> dropLedger();
      case Leave leave -> leave(leave.to());
      case Retain retain -> retain(retain.why());
      case RetainUnrecorded retain -> announceRetained(retain.why());
      case Withdraw _ -> withdraw();
      case Wait wait -> {
        throwaway.dropMarkIfKept();
        yield wait.progress();
      }
      case Destroy destroy -> destroy(destroy);
    };
  }

  private Progress recordAnyLedger() {
    if (deletion.mayHaveLedger()) {
      retention.write();
    }
    return DONE;
  }

  private Progress dropLedger() {
    throwaway.dropBlankLedger();
    return DONE;
  }

  private Progress leave(Optional<ObjectKey> to) {
    var ledger = deletion.ledger();
    if (to.isPresent()) {
      retention.write();
      if (mayOffer()) {
        departure.offer(ledger, to.get());
      }
    }
    return formerName
        .awaitPods(ledger)
        .orElseGet(
            () -> {
              throwaway.forgetIfDangling();
              return announceRetained(
                  to.map(it -> "it is to move to " + it).orElse("it has moved"));
            });
  }

  /** Whether the object has resources that are its own to give away. */
  private boolean mayOffer() {
    var kind = deletion.stored().kind();
    var entry = deletion.ledger().entry();
    var tenancy = deletion.cluster().resolver().tenancy((CloudSpec) deletion.spec());
    return !deletion.isStandby()
        && kind.isMovable()
        && tenancy.filter(it -> !it.isAdmitted()).isEmpty()
        && deletion.ownership().inheritance(kind, entry).isEmpty()
        && new RecordedResources(kind, entry).any();
  }

  private Progress withdraw() {
    return deletion
        .prepareWithdrawal()
        .flatMap(it -> it.run(environment.names(), backoff, status))
        .filter(it -> !(it instanceof Progress.Waiting wait && wait.reason() == Reason.Standby))
        .orElseGet(() -> retain(Retention.ONLY_REPORTS));
  }

  private Progress retain(String why) {
    retention.write();
    return announceRetained(why);
  }

  private Progress announceRetained(String why) {
    status.history().retained(why);
    environment
        .events()
        .normal(object, "Retained", object.status().name() + " and its state are kept: " + why);
    return DONE;
  }

  /**
   * Destroys the resources. It uses the last blueprint, since the objects that the spec refers to
   * may have been deleted first.
   */
  private Progress destroy(Destroy decision) {
    var blueprint = deletion.prepare(decision);
    Handover.offer(deletion.ledger(), null);
    try {
      blueprint.ifPresent(this::tearDown);
    } catch (Failure failure) {
      return afterObjection(failure, decision);
    }
    environment.ledgers().forget(deletion.ledger().address());
    return DONE;
  }

  private void tearDown(Blueprint blueprint) {
    var ledger = deletion.ledger();
    var options =
        new ReconcileOptions(true, object.annotation(Annotations.APPROVE), Adoption.NOT_ASKED);
    status.describe(blueprint, ledger);
    var pipeline = new StagePipeline(ledger, environment.names(), backoff, options, status);
    var result =
        pipeline.remove(blueprint, throwaway::forgetFormerNames)
            ? " has been deleted"
            : " has gone already, or is no longer this object's; nothing was deleted";
    environment.events().normal(object, "Deleted", object.status().name() + result);
  }

  /** The resources themselves may show a reason to keep them, which no Ledger has. */
  private Progress afterObjection(Failure failure, Destroy decision) {
    if (decision.isThrowaway() && failure.reason() == Reason.AwaitingApproval) {
      // A resident may have been created since the decision, or may not name its host.
      var residents = Residents.of(deletion);
      return residents
          .any()
          .or(residents::possible)
          .map(RemovalRules::inUse)
          .orElseGet(() -> retain(ReasonsToRetain.HOLDS_OTHERS_DATA));
    }
    if (failure.reason() == Reason.Standby && deletion.spec() instanceof PlacedSpec) {
      return announceRetained(ReasonsToRetain.ANOTHER_CLUSTERS);
    }
    throw failure;
  }
}
