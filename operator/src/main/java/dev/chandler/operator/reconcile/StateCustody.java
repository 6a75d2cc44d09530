package dev.chandler.operator.reconcile;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Entry;
import dev.chandler.core.Fact;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Home;
import dev.chandler.operator.ledger.Ledgers;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Optional;

/**
 * Looks after the state of an Account's objects: which cluster owns it, and that all of it is in
 * its place.
 */
record StateCustody(
    Account account, Ledger ledger, Watches.Reader reader, Services services, Report report) {
  void keep(CloudAccount proven) {
    var home = Home.of(proven);
    takeOverIfAsked(home);
    var claim = Ownership.claimOf(ledger.entry().owner(), services.ledgers().clusterId());
    if (!home.map(services.ledgers()::owns).orElse(claim.isPresent())) {
      report.standingBy();
      return;
    }
    var own = claim.orElse(new ClusterClaim(services.ledgers().clusterId(), 0));
    ledger.keep(new Entry.Owner(own.cluster(), own, null));
    home.ifPresent(it -> moveOutOfCluster(proven, it));
    if (!ledger.entry().recorded(Fact.RETAINED_CLAIMED).equals(Optional.of(own.toString()))) {
      claimRetained(proven, own);
      ledger.record(Fact.RETAINED_CLAIMED, own.toString());
    }
  }

  /**
   * No pass records the owners of a Ledger that has no object, and its namespace may yet be made
   * again.
   */
  private void claimRetained(CloudAccount proven, ClusterClaim claim) {
    var live =
        KindType.ALL.stream()
            .flatMap(it -> reader.glance(it.objectType()).stream())
            .map(ObjectKey::of)
            .collect(toSet());
    for (var listed : services.ledgers().list()) {
      var address = listed.address();
      var kind = KindType.named(address.kind()).orElse(null);
      if (kind == null
          || !address.cloudAccount().equals(proven.accountId())
          || live.contains(new ObjectKey(address.kind(), address.namespace(), address.name()))) {
        continue;
      }
      try {
        claimRetained(services.ledgers().open(address), listed.home().isPresent(), claim);
      } catch (Failure unreadable) {
        if (unreadable.isTemporary()) {
          throw unreadable;
        }
      }
    }
  }

  private void claimRetained(Ledger retained, boolean inS3, ClusterClaim claim) {
    var entry = retained.entry();
    var custody = inS3 ? Ledgers.Custody.OWNED_IN_S3 : Ledgers.Custody.IN_CLUSTER;
    var ownership =
        new Ownership(
            claim.cluster(),
            Optional.of(claim),
            new References(retained.address().namespace(), reader, services.ledgers()).namespace());
    var isThisAccounts =
        entry.basis() != null
            && entry
                .basis()
                .spec()
                .text("account")
                .equals(Optional.of(account.getMetadata().getName()));
    if (isThisAccounts
        && (entry.owner() == null || !entry.owner().cluster().equals(claim.cluster()))
        && !ownership.isStandby(entry, custody)) {
      Retention.migrate(retained, KindType.named(retained.address().kind()).orElseThrow());
      ownership.record(retained, custody);
    }
  }

  /** The request names a cluster and is then removed, so two clusters cannot keep taking turns. */
  private void takeOverIfAsked(Optional<Home> home) {
    if (account.annotation(Annotations.TAKEOVER).equals(services.ledgers().clusterId())) {
      home.ifPresent(services.ledgers()::takeOver);
      var before = ledger.entry().owner();
      var claim =
          new ClusterClaim(
              services.ledgers().clusterId(),
              Math.max(
                  services.clock().instant().getEpochSecond(),
                  before == null || before.claim() == null ? 0 : before.claim().takenAt() + 1));
      ledger.keep(new Entry.Owner(claim.cluster(), claim, null));
      services
          .events()
          .normal(
              account,
              "TookOver",
              "This cluster now owns "
                  + home.map(it -> "the state in s3://" + it.bucket())
                      .orElse("this Account's resources"));
      var patch = JsonNodeFactory.instance.objectNode();
      patch.withObject("/metadata/annotations").putNull(Annotations.TAKEOVER);
      services
          .client()
          .resource(account)
          .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }
  }

  private void moveOutOfCluster(CloudAccount proven, Home home) {
    var addresses =
        services.ledgers().inCluster(account.getMetadata().getName(), proven.accountId());
    addresses.forEach(address -> services.ledgers().move(address, home));
    if (!addresses.isEmpty()) {
      services
          .events()
          .normal(
              account,
              "StateMoved",
              "Moved " + addresses.size() + " Ledgers to s3://" + home.bucket());
    }
  }
}
