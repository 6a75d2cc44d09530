package dev.chandler.reconciler;

import static java.util.stream.Collectors.toSet;

import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.RemoteLocation;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Optional;

/**
 * The part of an Account's reconcile that concerns the Ledgers of its objects. It settles which
 * cluster owns them, and moves them to the store that the Account names.
 *
 * @param ledger the Account's own Ledger
 */
record StateOwnership(
    ChandlerObject<?> account,
    Ledger ledger,
    ClusterReader reader,
    Environment environment,
    StatusWriter status) {
  void maintain(Outputs proven) {
    var ledgers = environment.ledgers();
    var remote = ledgers.remoteOf(proven);
    takeOverIfAsked(remote);
    var claim = Ownership.claimOf(ledger.entry().owner(), ledgers.clusterId());
    if (claim.isEmpty() || !remote.map(ledgers::owns).orElse(true)) {
      status.standingBy();
      return;
    }
    var own = claim.get();
    ledger.keep(new LedgerEntry.Owner(own.cluster(), own, null));
    var accountId = LedgerLocation.accountId(proven);
    remote.ifPresent(it -> moveOutOfCluster(accountId, it));
    if (!ledger.entry().recorded(LedgerFact.RETAINED_CLAIMED).equals(Optional.of(own.toString()))) {
      claimAllRetained(accountId, own);
      ledger.record(LedgerFact.RETAINED_CLAIMED, own.toString());
    }
  }

  /**
   * Takes over if the annotation asks this cluster to. The annotation names one cluster and is
   * removed afterwards, so two clusters cannot keep taking over from each other.
   */
  private void takeOverIfAsked(Optional<RemoteLocation> remote) {
    var ledgers = environment.ledgers();
    if (!account.annotation(Annotations.TAKEOVER).equals(ledgers.clusterId())) {
      return;
    }
    remote.ifPresent(ledgers::takeOver);
    var before = ledger.entry().owner();
    var claim =
        new ClusterClaim(
            ledgers.clusterId(),
            Math.max(
                environment.clock().instant().getEpochSecond(),
                before == null || before.claim() == null ? 0 : before.claim().takenAt() + 1));
    ledger.keep(new LedgerEntry.Owner(claim.cluster(), claim, null));
    environment
        .events()
        .normal(
            account,
            "TookOver",
            "This cluster now owns "
                + remote
                    .map(it -> "the state in " + ledgers.url(it))
                    .orElse("this Account's resources"));
    environment.api().removeAnnotation(account, Annotations.TAKEOVER);
  }

  private void moveOutOfCluster(String accountId, RemoteLocation remote) {
    var ledgers = environment.ledgers();
    var addresses = ledgers.inCluster(account.getMetadata().getName(), accountId);
    addresses.forEach(address -> ledgers.move(address, remote));
    if (!addresses.isEmpty()) {
      environment
          .events()
          .normal(
              account,
              "StateMoved",
              "Moved " + addresses.size() + " Ledgers to " + ledgers.url(remote));
    }
  }

  /**
   * Records the owners in the Account's retained Ledgers, which have no object whose reconcile
   * would do that. The owners are needed in case a Ledger's namespace is deleted and created again.
   */
  private void claimAllRetained(String accountId, ClusterClaim claim) {
    var live =
        environment.kinds().stream()
            .flatMap(it -> reader.listWithoutSubscribing(it).stream())
            .filter(it -> !it.isMarkedForDeletion())
            .map(ObjectKey::of)
            .collect(toSet());
    for (var listed : environment.ledgers().list()) {
      var address = listed.address();
      var kind = environment.kinds().named(address.kind()).orElse(null);
      if (kind == null
          || !address.cloudAccount().equals(accountId)
          || live.contains(new ObjectKey(address.kind(), address.namespace(), address.name()))) {
        continue;
      }
      try {
        claimRetained(
            kind,
            environment.ledgers().open(address),
            listed.remote().isPresent() ? Ledgers.Storage.OWNED_REMOTE : Ledgers.Storage.IN_CLUSTER,
            claim);
      } catch (Failure unreadable) {
        if (unreadable.isTemporary()) {
          throw unreadable;
        }
      }
    }
  }

  private void claimRetained(
      KindType<?, ?> kind, Ledger retained, Ledgers.Storage storage, ClusterClaim claim) {
    var entry = retained.entry();
    var ownership =
        new Ownership(
            claim.cluster(),
            Optional.of(claim),
            new ClusterObjects(retained.address().namespace(), reader, environment).namespace());
    if (entry.belongsTo(account.getMetadata().getName())
        && (entry.owner() == null || !entry.owner().cluster().equals(claim.cluster()))
        && !ownership.isStandby(entry, storage)) {
      Retention.migrate(retained, kind);
      // The owner is recorded last, since a retry skips a Ledger that has it.
      retained.record(LedgerFact.RETAINED_AT, entry.recorded(LedgerFact.RETAINED_AT).orElse(""));
      ownership.record(retained, storage);
    }
  }
}
