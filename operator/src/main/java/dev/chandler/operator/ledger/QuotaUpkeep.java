package dev.chandler.operator.ledger;

import dev.chandler.api.Account;
import dev.chandler.api.Api;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.PeriodicJob;
import dev.chandler.reconciler.quota.TallyExpiry;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.InstantSource;

/**
 * The work for quotas that belongs to no reconcile. Each hour it runs {@link TallyExpiry}, and
 * labels the records that every recount would otherwise download, which an upgrade or a restore
 * leaves. Only the shard that serves cluster-scoped objects does so.
 */
public record QuotaUpkeep(KubernetesClient client, NamespaceOwnership ownership) {
  private static final PeriodicJob.Schedule SCHEDULE =
      new PeriodicJob.Schedule(Duration.ofMinutes(5), Duration.ofHours(1));

  public PeriodicJob job(InstantSource clock) {
    return new PeriodicJob("The upkeep of quotas", SCHEDULE, clock, this::run);
  }

  private void run() {
    try (var visit = ownership.visit("", NamespaceOwnership.Pace.SLOW)) {
      if (visit.isServed()) {
        new TallyExpiry(
                new SecretTallyStore(client),
                () -> client.resources(Account.class).list().getItems(),
                () -> client.namespaces().list().getItems())
            .sweep();
        new SecretLedgerStore(client, Api.NAMESPACE).labelOlderRecords();
      }
    }
  }
}
