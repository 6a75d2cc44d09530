package dev.chandler.operator.reconcile;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.ledger.Home;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;

/** Looks after the state of an Account that keeps it in S3: who owns it, and that all is there. */
record StateCustody(Account account, Services services, Report report) {
  void keep(CloudAccount proven) {
    var home = Home.of(proven).orElse(null);
    if (home == null) {
      return;
    }
    takeOverIfAsked(home);
    if (services.ledgers().owns(home)) {
      moveOutOfCluster(proven, home);
    } else {
      report.standingBy();
    }
  }

  /** The request names a cluster and is then removed, so two clusters cannot keep taking turns. */
  private void takeOverIfAsked(Home home) {
    if (account.annotation(Annotations.TAKEOVER).equals(services.ledgers().clusterId())) {
      services.ledgers().takeOver(home);
      services
          .events()
          .normal(account, "TookOver", "This cluster now owns the state in s3://" + home.bucket());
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
