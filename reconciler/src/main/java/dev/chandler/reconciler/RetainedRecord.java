package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.CleanupRequest;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.Reference;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.StepContext;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ObjectApi;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The Ledger that a {@link CleanupRequest} names.
 *
 * @param cluster the view from the deleted object's namespace
 */
record RetainedRecord<S>(
    KindType<S, ?> kind,
    Ledger ledger,
    CleanupRequest request,
    ClusterObjects cluster,
    Environment environment,
    Backoff backoff) {

  /**
   * What a request would do.
   *
   * @param apply does it, and says what has come of it
   */
  record Work(List<Action> actions, Supplier<String> apply) {}

  /**
   * Makes an object that has been declared again wait for a request that is still at work on its
   * Ledger. Once it returns, no request can begin without the object's next write failing it.
   *
   * @throws Failure if there is such a request
   */
  static void awaitCleanup(Ledger ledger, ObjectApi api) {
    if (isHeld(ledger, api)) {
      throw Failure.temporary("Waiting for chandler purge or forget to finish with its record");
    }
    ledger.record(LedgerFact.CLEANED_BY, null);
  }

  private static boolean isHeld(Ledger ledger, ObjectApi api) {
    return ledger
        .entry()
        .recorded(LedgerFact.CLEANED_BY)
        .flatMap(it -> api.cleanupRequest(Json.read(it, ObjectKey.class)))
        .filter(it -> !it.hasEnded())
        .isPresent();
  }

  /** A copy whose changes stay in memory, for planning. */
  RetainedRecord<S> draft() {
    return new RetainedRecord<>(kind, ledger.draft(), request, cluster, environment, backoff);
  }

  ObjectKey key() {
    return Ledgers.keyOf(ledger.address());
  }

  /** The spec that was last applied. */
  S spec() {
    return requireNonNull(ledger.entry().basis()).spec().as(kind.specType());
  }

  /** The newest outputs of the record's Account, if that still leads to the record's resources. */
  Map<Reference, Outputs> account() {
    var reference = ReferenceResolver.accountOf((CloudSpec) spec());
    return cluster
        .proven(reference)
        .filter(it -> LedgerLocation.accountId(it).equals(ledger.address().cloudAccount()))
        .map(it -> Map.of(reference, it))
        .orElse(Map.of());
  }

  /**
   * Checks that this cluster may change the record, and that nothing else is using it.
   *
   * @throws Failure if not
   */
  void checkIsFree() {
    checkNotLive();
    var record = new MoveRecord(ledger.entry());
    if (record.movingTo().isPresent() || record.incoming().isPresent()) {
      throw Cleanup.refusal(
          key() + " is in the middle of a move",
          "Declare "
              + record.movingTo().map(Address::describe).orElse("it")
              + " again to finish that.");
    }
    if (isHeld(ledger, environment.api()) && !isOwn()) {
      throw Cleanup.refusal("Another request is at work on " + key(), "Wait for that to finish.");
    }
    var ledgers = environment.ledgers();
    var ownership = Ownership.of(spec(), cluster, ledgers.clusterId());
    var storage =
        new LedgerLocation(ledgers, ledger.address(), Optional.empty()).register(ownership);
    if (ownership.isStandby(ledger.entry(), storage)) {
      throw Failure.standby(key().toString());
    }
    var tenancy = cluster.resolver().tenancy((CloudSpec) spec());
    if (tenancy.filter(it -> !it.isAdmitted()).isPresent()) {
      throw tenancy.get().refusal();
    }
  }

  private void checkNotLive() {
    var live = environment.api().fetch(kind, key()).map(it -> it.object().status());
    // An object that came after the work had begun waits for it, and has no status of the record's.
    var waits = isOwn() && live.filter(it -> it.accountId() == null).isPresent();
    if (!waits
        && live.filter(
                it ->
                    it.accountId() == null
                        || it.accountId().equals(ledger.address().cloudAccount()))
            .isPresent()) {
      throw Cleanup.refusal(
          key() + " exists, so its record is not a retained one", "Delete the object first.");
    }
  }

  /** The action that makes the plan an administrator's, if the record is an earlier namespace's. */
  Optional<Action> inheritance() {
    return Optional.of(
            new Action(
                Action.Verb.INHERIT,
                "the record from an earlier namespace with the same name",
                false,
                List.of()))
        .filter(_ -> cluster.belongsToAnEarlierNamespace(key(), ledger.entry()));
  }

  /**
   * Keeps objects and moves away from the record. An object that was declared before this write
   * either has written the Ledger, which fails it, or is seen now.
   */
  void hold() {
    if (!isOwn()) {
      ledger.record(LedgerFact.CLEANED_BY, holder());
      if (environment.api().fetch(kind, key()).isPresent()) {
        release();
        checkNotLive();
        ledger.record(LedgerFact.CLEANED_BY, holder());
      }
    }
  }

  void release() {
    if (isOwn()) {
      ledger.record(LedgerFact.CLEANED_BY, null);
    }
  }

  private boolean isOwn() {
    return ledger.entry().recorded(LedgerFact.CLEANED_BY).equals(Optional.of(holder()));
  }

  private String holder() {
    return Json.write(ObjectKey.of(request));
  }

  /** What tells this record apart from a later one of the same name, in a plan. */
  Action.Difference retainedAt() {
    return new Action.Difference(
        "retained", ledger.entry().recorded(LedgerFact.RETAINED_AT).orElse(""), "", false);
  }

  StagePipeline pipeline(String approval) {
    return new StagePipeline(
        ledger, environment.names(), backoff, options(approval), new StagePipeline.Observer() {});
  }

  StepContext context() {
    return new StepContext("cleanup", ledger, environment.names(), backoff, options(""));
  }

  private static ReconcileOptions options(String approval) {
    return new ReconcileOptions(true, approval, Adoption.NOT_ASKED);
  }
}
