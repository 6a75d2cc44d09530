package dev.chandler.operator.history;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.PeriodicJob;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.history.HistoryExpiry;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Optional;

/**
 * Decides when to run {@link HistoryExpiry}: over all histories a few times a day, and over one
 * namespace's whenever many of its objects have gone. Only the shard that serves cluster-scoped
 * objects does so.
 */
public final class HistorySweeps implements AutoCloseable {
  private static final PeriodicJob.Schedule SCHEDULE =
      new PeriodicJob.Schedule(Duration.ofMinutes(10), Duration.ofHours(6));
  private static final int MANY_IN_A_NAMESPACE = HistoryExpiry.MOST_IN_A_NAMESPACE / 4;

  /** Many namespaces may come and go, with few objects in each. */
  private static final int MANY_IN_ALL = 1000;

  private final KubernetesClient client;
  private final Environment environment;
  private final Watches watches;
  private final NamespaceOwnership ownership;

  /** The namespace of each object that has gone since the last sweep there. */
  private final Multiset<String> deletions = ConcurrentHashMultiset.create();

  private final PeriodicJob job;

  public HistorySweeps(
      KubernetesClient client,
      Environment environment,
      Watches watches,
      NamespaceOwnership ownership) {
    this.client = client;
    this.environment = environment;
    this.watches = watches;
    this.ownership = ownership;
    this.job =
        new PeriodicJob(
            "The deletion of old histories", SCHEDULE, environment.clock(), this::sweepAll);
  }

  public void changed(ObjectKey key) {
    if (environment.kinds().named(key.kind()).isPresent() && !watches.exists(key)) {
      deletions.add(key.namespace());
    }
  }

  /** Starts the sweeps that are due, unless the last are still running. It does not block. */
  public void startIfDue() {
    job.startIfDue();
    if (deletions.size() >= MANY_IN_ALL) {
      job.startIfIdle(this::sweepAll);
    }
    deletions.elementSet().stream()
        .filter(it -> deletions.count(it) >= MANY_IN_A_NAMESPACE)
        .findAny()
        .ifPresent(it -> job.startIfIdle(() -> sweepOne(it)));
  }

  private void sweepAll() {
    deletions.clear();
    sweep(Optional.empty());
  }

  private void sweepOne(String namespace) {
    deletions.setCount(namespace, 0);
    sweep(Optional.of(namespace));
  }

  private void sweep(Optional<String> namespace) {
    try (var visit = ownership.visit("", NamespaceOwnership.Pace.QUICK)) {
      if (visit.isServed()) {
        new HistoryExpiry(environment.histories(), this::exists, this::namespaceIs)
            .sweep(namespace);
      }
    }
  }

  /** The cache may lag behind a history, so its no is checked with the API server. */
  private boolean exists(ObjectKey key) {
    return environment
        .kinds()
        .named(key.kind())
        .filter(it -> watches.exists(key) || environment.api().fetch(it, key).isPresent())
        .isPresent();
  }

  private boolean namespaceIs(String name, String uid) {
    return watches
        .namespace(name)
        .filter(it -> it.getMetadata().getUid().equals(uid))
        .or(() -> Optional.ofNullable(client.namespaces().withName(name).get()))
        .filter(it -> it.getMetadata().getUid().equals(uid))
        .isPresent();
  }

  @Override
  public void close() {
    job.close();
  }
}
