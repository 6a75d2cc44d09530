package dev.chandler.operator.ledger;

import dev.chandler.api.Account;
import dev.chandler.api.Api;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.reconciler.quota.TallyExpiry;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The work for quotas that belongs to no reconcile. Each hour it runs {@link TallyExpiry}, and
 * labels the records that every recount would otherwise download, which an upgrade or a restore
 * leaves. Only the shard that serves cluster-scoped objects does so.
 */
public final class QuotaUpkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QuotaUpkeep.class);
  private static final Duration FIRST = Duration.ofMinutes(5);
  private static final Duration INTERVAL = Duration.ofHours(1);

  private final KubernetesClient client;
  private final NamespaceOwnership ownership;
  private final InstantSource clock;
  private Instant due;
  private @Nullable Thread running;
  private boolean closed;

  public QuotaUpkeep(KubernetesClient client, NamespaceOwnership ownership, InstantSource clock) {
    this.client = client;
    this.ownership = ownership;
    this.clock = clock;
    this.due = clock.instant().plus(FIRST);
  }

  /** Starts the work if it is due, unless the last is still running. It does not block. */
  public synchronized void startIfDue() {
    var now = clock.instant();
    if (!closed && now.isAfter(due) && (running == null || !running.isAlive())) {
      due = now.plus(INTERVAL);
      running = Thread.startVirtualThread(this::run);
    }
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
    } catch (RuntimeException e) {
      LOG.warn("The upkeep of quotas failed, and runs again in an hour: {}", e.toString());
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (running != null) {
      running.interrupt();
    }
  }
}
