package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedObject;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Failure;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.Reference;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.Step;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One reconcile of an object that is being deleted. When in doubt, it keeps the cloud resources.
 */
final class Removal<S> {
  private static final String ANOTHER_CLUSTERS = "another cluster owns the state";
  private static final Progress DONE = new Progress.Done(Outputs.NONE);

  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final JsonNode written;
  private final ObjectKey key;
  private final ClusterReader reader;
  private final Environment environment;
  private final Ledgers ledgers;
  private final ClusterObjects cluster;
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
    this.kind = stored.kind();
    this.object = stored.object();
    this.written = stored.written();
    this.key = stored.key();
    this.reader = reader;
    this.environment = environment;
    this.ledgers = environment.ledgers();
    this.cluster = new ClusterObjects(key.namespace(), reader, environment);
    this.backoff = memory.backoff();
    this.departure = new Departure<>(stored, reader, environment);
    this.formerName = new FormerName<>(stored, cluster, reader, environment, memory, status);
    this.retention = new RetentionRecord<>(stored, cluster, departure, environment);
    this.throwaway = new ThrowawayRemoval<>(stored, cluster, reader, environment);
    this.status = status;
  }

  /**
   * Carries out the deletion policy. {@link Progress.Done} means that the finalizer may be removed.
   */
  Progress run() {
    if (object.getSpec() instanceof PlacedSpec spec) {
      return (kind.isCloud() ? Optional.<Progress>empty() : awaitUsers())
          .orElseGet(() -> removeFromCloud(spec));
    }
    if (object.getSpec() instanceof ManagedSpec spec) {
      return removeFromCluster(spec);
    }
    return awaitUsers().orElse(DONE);
  }

  private Progress removeFromCloud(PlacedSpec spec) {
    if (throwaway.isLikely()) {
      status.history().mayBeThrowaway();
    }
    var accountId = object.status().accountId();
    if (accountId == null) {
      retention
          .locationWithNoStatus(spec)
          .filter(it -> !throwaway.dropsBlankLedger(spec, it, backoff))
          .ifPresent(it -> retention.write(spec, it));
      return DONE;
    }
    var reference = ReferenceResolver.accountOf(spec);
    var account =
        cluster.proven(reference).filter(it -> LedgerLocation.accountId(it).equals(accountId));
    var location = LedgerLocation.in(ledgers, key, accountId, account);
    if (kind.isCloud() && (departure.destination().isPresent() || hasLeft(location))) {
      return leave(spec, location);
    }
    if (throwaway.dropsBlankLedger(spec, location, backoff)) {
      return DONE;
    }
    var isThrowaway = throwaway.applies(location);
    var kept =
        reasonInPolicy(spec)
            .filter(_ -> !isThrowaway)
            .or(this::reasonInCrd)
            .or(() -> reasonInTenancy(spec))
            .or(() -> reasonInLedger(spec, location));
    if (kept.isPresent()) {
      retention.write(spec, location);
      return retain(kept.get());
    }
    if (spec.suspends()) {
      return StatusWriter.SUSPENDED;
    }
    if (ReportableSpec.reports(spec)) {
      return ReportedWithdrawal.atDeletion(
              kind, location.open(), account.map(it -> Map.of(reference, it)).orElse(Map.of()))
          .flatMap(it -> it.run(environment.names(), backoff, status))
          .filter(it -> !(it instanceof Progress.Waiting wait && wait.reason() == Reason.Standby))
          .orElseGet(
              () -> {
                retention.write(spec, location);
                return retain(Retention.ONLY_REPORTS);
              });
    }
    var pinning = pinningUsers(location);
    var live = pinning.stream().filter(it -> !it.retained()).findFirst();
    if (live.isPresent()) {
      return inUse(live.get().address().describe());
    }
    var needed = Users.reasonToKeep(pinning);
    if (needed.isPresent()) {
      retention.write(spec, location);
      return retain(needed.get());
    }
    var resident = isThrowaway ? throwaway.resident() : Optional.<ObjectKey>empty();
    if (resident.isPresent()) {
      return inUse(resident.get());
    }
    try {
      return destroy(
          location, account.map(it -> Map.of(reference, it)).orElse(Map.of()), isThrowaway);
    } catch (Failure failure) {
      if (isThrowaway && failure.reason() == Reason.AwaitingApproval) {
        return throwaway
            .possibleResident()
            .map(Removal::inUse)
            .orElseGet(
                () -> {
                  retention.write(spec, location);
                  return retain("it holds the data of an object that is not throwaway");
                });
      }
      if (failure.reason() != Reason.Standby) {
        throw failure;
      }
      return retain(ANOTHER_CLUSTERS);
    }
  }

  /**
   * A Ledger that cannot be read does not block a deletion that retains. Nor can it be destroyed.
   */
  private static boolean hasLeft(LedgerLocation location) {
    try {
      return new MoveRecord(location.open().entry()).hasLeft();
    } catch (Failure unreadable) {
      return false;
    }
  }

  /** Deletes an object whose resource is moving or has moved, whatever its deletion policy. */
  private Progress leave(PlacedSpec spec, LedgerLocation location) {
    var hasLeft = new MoveRecord(location.open().entry()).hasLeft();
    var to = departure.destination().filter(_ -> !hasLeft);
    if (to.isPresent()) {
      retention.write(spec, location);
      var ownership = Ownership.of(spec, cluster, ledgers.clusterId());
      var storage = location.register(ownership);
      var ledger = location.open();
      if (kind.isMovable()
          && cluster.resolver().tenancy((CloudSpec) spec).filter(it -> !it.isAdmitted()).isEmpty()
          && !ownership.isStandby(ledger.entry(), storage)
          && ownership.inheritance(kind, ledger.entry()).isEmpty()
          && new RecordedResources(kind, ledger.entry()).any()) {
        departure.offer(ledger, to.get());
      }
    }
    var former = location.open();
    return formerName
        .awaitPods(former)
        .orElseGet(
            () -> {
              throwaway.forgetIfDangling(former);
              return retain(to.map(it -> "it is to move to " + it).orElse("it has moved"));
            });
  }

  /** The objects whose resources need this one's, as a bucket needs the key that encrypts it. */
  private List<ReceivedRequest.User> pinningUsers(LedgerLocation location) {
    return kind.isCloud()
        ? new Users(key, object.getSpec(), reader, environment).pinning(location.open().entry())
        : List.of();
  }

  private static Progress inUse(Object user) {
    return Progress.Waiting.forEvent(
        Reason.InUse, "It will be deleted once nothing uses it, and " + user + " still does");
  }

  private Progress removeFromCluster(ManagedSpec spec) {
    if (object.status().name() == null) {
      return DONE;
    }
    var location = LedgerLocation.in(ledgers, key, "", Optional.empty());
    var kept =
        reasonInPolicy(spec).or(this::reasonInCrd).or(() -> reasonInAdoption(location.open()));
    if (kept.isPresent()) {
      return retain(kept.get());
    }
    if (spec.suspends()) {
      return StatusWriter.SUSPENDED;
    }
    // Do not wait in a dependency cycle, where each object would wait for the next for ever.
    return awaitUsers()
        .filter(_ -> cluster.resolver().cycle(kind, key.name(), object.getSpec()).isEmpty())
        .orElseGet(() -> destroy(location, Map.of(), false));
  }

  /** Makes the deletion of a cluster-scoped object wait while any other object needs it. */
  private Optional<Progress> awaitUsers() {
    var self = new Reference(kind.name(), key.name());
    // The message names one user and gives no count. With a count, the deletion of each user would
    // change the status, and so requeue all the other users.
    return reader.all(user -> cluster.resolver().uses(user, self)).stream()
        .map(ObjectKey::of)
        .min(Comparator.comparing(ObjectKey::toString))
        .map(Removal::inUse);
  }

  /** Each of the {@code reasonIn} methods says why the resources must be kept, if they must. */
  private static Optional<String> reasonInPolicy(ManagedSpec spec) {
    return Optional.of(Retention.BY_POLICY)
        .filter(_ -> spec.deletionPolicy() == DeletionPolicy.Retain);
  }

  private Optional<String> reasonInCrd() {
    // Deleting a CRD deletes its objects just as a user would. Only the state of the CRD tells the
    // two cases apart.
    var deleted = Instant.parse(object.getMetadata().getDeletionTimestamp());
    return environment.api().crdCreated(kind).filter(it -> !it.isAfter(deleted)).isEmpty()
        ? Optional.of("it is being deleted only because its CRD is")
        : Optional.empty();
  }

  private Optional<String> reasonInTenancy(PlacedSpec spec) {
    if (spec instanceof CloudSpec cloud
        && cluster.resolver().tenancy(cloud).filter(it -> !it.isAdmitted()).isPresent()) {
      return Optional.of("its Account does not admit this namespace");
    }
    // The removal would use a pinned object's login, which this namespace may no longer use.
    return kind.pinned(spec).stream()
        .filter(
            it ->
                cluster.find(it).orElse(null) instanceof PlacedObject<?>
                    && cluster.resolver().refusal(it).isPresent())
        .findFirst()
        .map(it -> "its " + it.kind() + " does not admit this namespace");
  }

  private Optional<String> reasonInLedger(PlacedSpec spec, LedgerLocation location) {
    var ownership = Ownership.of(spec, cluster, ledgers.clusterId());
    var storage = location.register(ownership);
    var ledger = location.open();
    if (ownership.isStandby(ledger.entry(), storage)) {
      return Optional.of(ANOTHER_CLUSTERS);
    }
    var notOurs =
        ownership
            .inheritance(kind, ledger.entry())
            .map(_ -> "an earlier namespace of this name retained it")
            .or(() -> reasonInAdoption(ledger));
    if (notOurs.isPresent()) {
      return notOurs;
    }
    if (ledger.entry().basis() != null) {
      // The removal's plan must know which cluster's tag to expect.
      Retention.migrate(ledger, kind);
      ownership.record(ledger, storage);
    }
    return Optional.ofNullable(ledger.entry().proven()).flatMap(it -> reasonInProven(it.outputs()));
  }

  private Optional<String> reasonInAdoption(Ledger ledger) {
    var migrated = ledger.draft();
    Retention.migrate(migrated, kind);
    return new Retention(object, written).reasonToKeep(migrated.entry());
  }

  /**
   * Keeps the resources if the Ledger describes another resource than the object does. That happens
   * when an object reuses a retained object's name but names another resource, and so has created
   * nothing itself.
   */
  private Optional<String> reasonInProven(Outputs proven) {
    var isAnother =
        kind.logic() instanceof CloudKind<S> cloud
            && cloud.describesAnotherResource(object.getSpec(), object.status().region(), proven);
    return proven
        .text("name")
        .filter(name -> isAnother || !name.equals(object.status().name()))
        .map(name -> "the state is that of " + name);
  }

  private Progress retain(String why) {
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
  private Progress destroy(
      LedgerLocation location, Map<Reference, Outputs> account, boolean isThrowaway) {
    var ledger = location.open();
    var record = new MoveRecord(ledger.entry());
    if (record.incoming().isPresent()) {
      return retain("it was in the middle of a move");
    }
    if (record.hasLeft()) {
      throw Failure.temporary("Its resource has just moved");
    }
    Handover.offer(ledger, null);
    if (isThrowaway) {
      throwaway.forgetFormerNames(ledger);
    } else {
      ledger.dropThrowawayMark();
    }
    var options =
        new ReconcileOptions(true, object.annotation(Annotations.APPROVE), Adoption.NOT_ASKED);
    RemovalBlueprint.of(kind, written, ledger, account)
        .ifPresent(
            blueprint -> {
              status.describe(blueprint, ledger);
              awaitDepartingUsers(blueprint, ledger);
              var destroyed =
                  new StagePipeline(ledger, environment.names(), backoff, options, status)
                      .remove(blueprint);
              environment
                  .events()
                  .normal(
                      object,
                      "Deleted",
                      object.status().name()
                          + (destroyed
                              ? " has been deleted"
                              : " has gone already, or is no longer this object's; nothing was deleted"));
            });
    ledgers.forget(location.address());
    return DONE;
  }

  /**
   * Waits for the objects of this namespace that need this one and are being deleted along with it,
   * since the Guard would hold the removal for their sake. Any user's deletion requeues this
   * object.
   */
  private void awaitDepartingUsers(Blueprint blueprint, Ledger ledger) {
    if (!kind.isCloud()
        || blueprint.steps(ledger.entry()).values().stream().noneMatch(Step::guardsRemoval)) {
      return;
    }
    var allAreGoing =
        reader.namespace(key.namespace()).filter(it -> it.isMarkedForDeletion()).isPresent();
    var departing =
        new Residents(key, reader, environment.kinds())
            .all().stream()
                .filter(it -> allAreGoing || it.isMarkedForDeletion())
                .map(ObjectKey::of)
                .filter(it -> it.namespace().equals(key.namespace()))
                .min(Comparator.comparing(ObjectKey::toString));
    if (departing.isPresent()) {
      throw Failure.waitingForDependency("Waiting for the deletion of " + departing.get());
    }
  }
}
