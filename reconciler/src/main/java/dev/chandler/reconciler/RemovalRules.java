package dev.chandler.reconciler;

import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.ReceivedRequest.User;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.RemovalDecision.Destroy;
import dev.chandler.reconciler.RemovalDecision.DropLedger;
import dev.chandler.reconciler.RemovalDecision.Leave;
import dev.chandler.reconciler.RemovalDecision.NothingMade;
import dev.chandler.reconciler.RemovalDecision.Retain;
import dev.chandler.reconciler.RemovalDecision.RetainUnrecorded;
import dev.chandler.reconciler.RemovalDecision.Wait;
import dev.chandler.reconciler.RemovalDecision.Withdraw;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Decides what becomes of a deleted object's resources, for a removal and for its plan alike. It
 * changes neither them nor their Ledger. When in doubt, it keeps them.
 */
final class RemovalRules<S> {
  private final Deletion<S> deletion;
  private final StoredObject<S> stored;
  private final KindType<S, ?> kind;
  private final ReasonsToRetain<S> reasons;
  private final ThrowawayRemoval<S> throwaway;

  RemovalRules(Deletion<S> deletion) {
    this.deletion = deletion;
    this.stored = deletion.stored();
    this.kind = stored.kind();
    this.reasons = new ReasonsToRetain<>(deletion);
    this.throwaway = new ThrowawayRemoval<>(deletion);
  }

  RemovalDecision decide() {
    if (deletion.spec() instanceof PlacedSpec spec) {
      return kind.isCloud() ? inCloud(spec) : afterDependents(() -> inCloud(spec));
    }
    return deletion.spec() instanceof ManagedSpec spec
        ? inCluster(spec)
        : afterDependents(NothingMade::new);
  }

  private RemovalDecision inCloud(PlacedSpec spec) {
    if (stored.object().status().accountId() == null) {
      return deletion.mayHaveLedger() && throwaway.hasBlankLedger()
          ? new DropLedger()
          : new NothingMade();
    }
    var leaving = leaving();
    if (leaving.isPresent()) {
      return leaving.get();
    }
    if (throwaway.hasBlankLedger()) {
      return new DropLedger();
    }
    var isThrowaway = throwaway.applies();
    var kept = reasons.inCloud(spec, isThrowaway);
    if (kept.isPresent()) {
      return new Retain(kept.get());
    }
    return afterSuspension(
        spec, () -> ReportableSpec.reports(spec) ? new Withdraw() : unlessNeeded(isThrowaway));
  }

  private RemovalDecision inCluster(ManagedSpec spec) {
    if (!deletion.mayHaveLedger()) {
      return new NothingMade();
    }
    var kept = reasons.inCluster(spec);
    if (kept.isPresent()) {
      return new RetainUnrecorded(kept.get());
    }
    return afterSuspension(
        spec,
        () -> {
          var decision = afterDependents(() -> new Destroy(false));
          return decision instanceof Wait && isInCycle() ? new Destroy(false) : decision;
        });
  }

  /** In a dependency cycle, each object would wait for the next for ever. */
  private boolean isInCycle() {
    var resolver = deletion.cluster().resolver();
    return !resolver.cycle(kind, stored.key().name(), deletion.spec()).isEmpty();
  }

  /** A resource that is moving or has moved is left alone, whatever the deletion policy. */
  private Optional<RemovalDecision> leaving() {
    if (!kind.isCloud()) {
      return Optional.empty();
    }
    if (deletion.entryIfReadable().filter(it -> new MoveRecord(it).hasLeft()).isPresent()) {
      return Optional.of(new Leave(Optional.empty()));
    }
    return new Departure<>(stored, deletion.reader(), deletion.environment())
        .destination()
        .map(it -> new Leave(Optional.of(it)));
  }

  /** Other objects' resources may need this one's, as a bucket needs the key that encrypts it. */
  private RemovalDecision unlessNeeded(boolean isThrowaway) {
    var pinning =
        kind.isCloud()
            ? new Users(stored.key(), deletion.spec(), deletion.reader(), deletion.environment())
                .pinning(deletion.ledger().entry())
            : List.<User>of();
    return afterUser(
        pinning.stream()
            .filter(it -> !it.retained())
            .map(it -> it.address().describe())
            .findFirst(),
        () ->
            Users.reasonToKeep(pinning.stream().filter(User::retained).toList())
                .<RemovalDecision>map(Retain::new)
                .orElseGet(() -> afterResidents(isThrowaway)));
  }

  /**
   * The Guard would hold the removal for a resident's sake. Nobody is there to approve that of a
   * throwaway object, so it waits for every resident. Any other waits for those that are going too.
   */
  private RemovalDecision afterResidents(boolean isThrowaway) {
    if (new MoveRecord(deletion.ledger().entry()).incoming().isPresent()) {
      return new RetainUnrecorded("it was in the middle of a move");
    }
    var residents = Residents.of(deletion);
    var destroy = new Destroy(isThrowaway);
    var resident = isThrowaway ? residents.any() : Optional.<ObjectKey>empty();
    if (resident.isPresent()) {
      return afterUser(resident, () -> destroy);
    }
    return residents
        .departing()
        .<RemovalDecision>map(
            it ->
                new Wait(
                    Progress.Waiting.forEvent(
                        Reason.WaitingForDependency, "Waiting for the deletion of " + it),
                    it + " has gone",
                    () -> destroy))
        .orElse(destroy);
  }

  /** A cluster-scoped object stays while any other object needs it. */
  private RemovalDecision afterDependents(Supplier<RemovalDecision> then) {
    var self = new Reference(kind.name(), stored.key().name());
    // The message names one user and gives no count. With a count, the deletion of each user would
    // change the status, and so requeue all the other users.
    return afterUser(
        deletion.reader().all(user -> deletion.cluster().resolver().uses(user, self)).stream()
            .map(ObjectKey::of)
            .min(Comparator.comparing(ObjectKey::toString)),
        then);
  }

  private static RemovalDecision afterUser(Optional<?> user, Supplier<RemovalDecision> then) {
    return user.<RemovalDecision>map(it -> new Wait(inUse(it), it + " no longer needs it", then))
        .orElseGet(then);
  }

  private static RemovalDecision afterSuspension(ManagedSpec spec, Supplier<RemovalDecision> then) {
    return spec.suspends()
        ? new Wait(StatusWriter.SUSPENDED, "spec.suspend has been removed", then)
        : then.get();
  }

  static Progress inUse(Object user) {
    return Progress.Waiting.forEvent(
        Reason.InUse, "It will be deleted once nothing uses it, and " + user + " still does");
  }
}
