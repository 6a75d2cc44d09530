package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A deleted object and its Ledger, as one removal or one plan sees them. The Ledger is opened at
 * most once, so whatever is done rests on the very entry that decided it. If anyone else writes the
 * Ledger meanwhile, the next write fails and the removal starts again.
 */
final class Deletion<S> {
  private static final Logger LOG = LoggerFactory.getLogger(Deletion.class);

  private final StoredObject<S> stored;
  private final ClusterObjects cluster;
  private final ClusterReader reader;
  private final Environment environment;
  private final boolean isPlanned;
  private final Optional<LedgerLocation> location;
  private @Nullable Ledger ledger;
  private @Nullable Failure unreadable;
  private Ledgers.@Nullable Storage storage;

  private Deletion(
      StoredObject<S> stored,
      ClusterObjects cluster,
      ClusterReader reader,
      Environment environment,
      boolean isPlanned) {
    this.stored = stored;
    this.cluster = cluster;
    this.reader = reader;
    this.environment = environment;
    this.isPlanned = isPlanned;
    this.location = locate();
  }

  static <S> Deletion<S> of(StoredObject<S> stored, ClusterReader reader, Environment environment) {
    var cluster = new ClusterObjects(stored.key().namespace(), reader, environment);
    return new Deletion<>(stored, cluster, reader, environment, false);
  }

  /** A deletion whose Ledger is a draft, so that nothing is written. */
  static <S> Deletion<S> planned(
      StoredObject<S> stored,
      ClusterObjects cluster,
      ClusterReader reader,
      Environment environment) {
    return new Deletion<>(stored, cluster, reader, environment, true);
  }

  StoredObject<S> stored() {
    return stored;
  }

  S spec() {
    return stored.object().getSpec();
  }

  ClusterObjects cluster() {
    return cluster;
  }

  ClusterReader reader() {
    return reader;
  }

  Environment environment() {
    return environment;
  }

  private Optional<LedgerLocation> locate() {
    var status = stored.object().status();
    if (!(spec() instanceof PlacedSpec placed)) {
      return Optional.of(locationIn("", Optional.empty()))
          .filter(_ -> spec() instanceof ManagedSpec && status.name() != null);
    }
    if (status.accountId() != null) {
      return Optional.of(locationIn(status.accountId(), accountInStatus(placed)));
    }
    // A reconcile may have written a Ledger, and then failed to write the status.
    try {
      return cluster
          .proven(ReferenceResolver.accountOf(placed))
          .map(it -> locationIn(LedgerLocation.accountId(it), Optional.of(it)));
    } catch (Failure failure) {
      LOG.info("Could not look for the Ledger of {}: {}", stored.key(), failure.message());
      return Optional.empty();
    }
  }

  private LedgerLocation locationIn(String accountId, Optional<Outputs> account) {
    return LedgerLocation.in(environment.ledgers(), stored.key(), accountId, account);
  }

  private Optional<Outputs> accountInStatus(PlacedSpec spec) {
    return cluster
        .proven(ReferenceResolver.accountOf(spec))
        .filter(it -> LedgerLocation.accountId(it).equals(stored.object().status().accountId()));
  }

  /** The outputs of the object's Account, if that still leads to where the resources are. */
  Map<Reference, Outputs> account() {
    return spec() instanceof PlacedSpec placed
        ? accountInStatus(placed)
            .map(it -> Map.of(ReferenceResolver.accountOf(placed), it))
            .orElse(Map.of())
        : Map.of();
  }

  /** Whether there is a place to look for a Ledger. The methods below need one. */
  boolean mayHaveLedger() {
    return location.isPresent();
  }

  /**
   * The object's Ledger.
   *
   * @throws Failure if it cannot be read; every later call then fails in the same way
   */
  Ledger ledger() {
    if (ledger == null && unreadable == null) {
      try {
        var opened = location.orElseThrow().open();
        ledger = isPlanned ? opened.draft() : opened;
      } catch (Failure failure) {
        unreadable = failure;
      }
    }
    if (unreadable != null) {
      throw unreadable;
    }
    return requireNonNull(ledger);
  }

  /** For the questions by which an unreadable Ledger must not block a deletion that retains. */
  Optional<LedgerEntry> entryIfReadable() {
    try {
      return Optional.of(ledger().entry());
    } catch (Failure failure) {
      return Optional.empty();
    }
  }

  Ownership ownership() {
    return Ownership.of(spec(), cluster, environment.ledgers().clusterId());
  }

  /** Whether another cluster owns the resources. */
  boolean isStandby() {
    var where = storage();
    return ownership().isStandby(ledger().entry(), where);
  }

  private Ledgers.Storage storage() {
    if (storage == null) {
      var found = location.orElseThrow();
      storage =
          isPlanned
              ? environment.ledgers().assumedStorage(found.address(), found.remote())
              : found.register(ownership());
    }
    return storage;
  }

  /** Records this cluster and namespace as the owners. */
  void recordOwner() {
    Retention.migrate(ledger(), stored.kind());
    ownership().record(ledger(), storage());
  }

  /** A step's plan must know which cluster's tag to expect. */
  private void prepareToPlan() {
    if (spec() instanceof PlacedSpec && ledger().entry().basis() != null) {
      recordOwner();
    }
  }

  /** Makes the Ledger ready for a decision to destroy. Empty if nothing was ever applied. */
  Optional<Blueprint> prepare(RemovalDecision.Destroy decision) {
    prepareToPlan();
    if (!decision.isThrowaway()) {
      ledger().dropThrowawayMark();
    }
    return RemovalBlueprint.of(stored.kind(), stored.written(), ledger(), account());
  }

  /** The same for a decision to withdraw. Empty if the resources give no access. */
  Optional<ReportedWithdrawal> prepareWithdrawal() {
    prepareToPlan();
    return ReportedWithdrawal.atDeletion(stored.kind(), ledger(), account());
  }
}
