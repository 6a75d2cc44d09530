package dev.chandler.operator.shard;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.NamespaceOwnership.Pace;
import dev.chandler.operator.cluster.NamespaceOwnership.Standing;
import dev.chandler.operator.cluster.NamespaceOwnership.Visit;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which namespaces one shard's leader serves. No two leaders work in the same namespace. A
 * leader finishes its reconciles before it hands a namespace over, and a namespace is taken without
 * a handover only from a shard that has no leader.
 */
public final class Shard implements NamespaceOwnership, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Shard.class);
  private static final Duration REBALANCE_INTERVAL = Duration.ofSeconds(1);

  private final String name;
  private final ShardApi api;
  private final Consumer<String> stopRenewing;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
  private final Multiset<String> visits = HashMultiset.create();
  private final Multiset<String> slowVisits = HashMultiset.create();

  /** The namespaces in which this leader has reconciled something since it acquired them. */
  private final Set<String> worked = new HashSet<>();

  /**
   * The namespaces in which a reconcile was skipped. Their objects are requeued once this shard
   * serves them.
   */
  private final Set<String> skipped = new HashSet<>();

  /** The namespaces that stay here because the shard on their label has no leader. */
  private final Set<String> stranded = new HashSet<>();

  /**
   * {@code stopRenewing} must not return until no more credentials are written in that namespace.
   */
  public Shard(String name, ShardApi api, Consumer<String> stopRenewing) {
    this.name = name;
    this.api = api;
    this.stopRenewing = stopRenewing;
  }

  /** Call once the watches have started. */
  public void start() {
    var _ =
        timer.scheduleWithFixedDelay(
            this::rebalance, 0, REBALANCE_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** How many of this shard's namespaces are labelled for another shard. */
  public long misplaced() {
    return api.namespaces().stream()
        .map(ShardAssignment::of)
        .filter(it -> it.holder().equals(name) && !it.isSettledOn(name))
        .count();
  }

  @Override
  public synchronized Visit visit(String namespace, Pace pace) {
    if (namespace.isEmpty()) {
      return new Visit(
          name.equals(ShardAssignment.MAIN) ? Standing.SERVED : Standing.ELSEWHERE, () -> {});
    }
    var standing = standing(namespace);
    // While a handover waits for a namespace's last slow reconcile, pods there are still served.
    var isAllowedMeanwhile =
        standing == Standing.PAUSED && pace == Pace.QUICK && slowVisits.contains(namespace);
    if (standing != Standing.SERVED && !isAllowedMeanwhile) {
      skipped.add(namespace);
      return new Visit(standing, () -> {});
    }
    worked.add(namespace);
    visits.add(namespace);
    if (pace == Pace.SLOW) {
      slowVisits.add(namespace);
    }
    return new Visit(Standing.SERVED, () -> end(namespace, pace));
  }

  private synchronized void end(String namespace, Pace pace) {
    visits.remove(namespace);
    if (pace == Pace.SLOW) {
      slowVisits.remove(namespace);
    }
  }

  private Standing standing(String namespace) {
    return api.namespace(namespace)
        .map(ShardAssignment::of)
        .filter(it -> it.holder().equals(name))
        .map(
            it ->
                it.isSettledOn(name) || stranded.contains(namespace)
                    ? Standing.SERVED
                    : Standing.PAUSED)
        .orElse(Standing.ELSEWHERE);
  }

  /** Hands over the namespaces that belong elsewhere, and takes those that belong here. */
  void rebalance() {
    try {
      // The Leases are read after the namespaces. A leader that is elected after the Leases are
      // read will see these annotations itself.
      var namespaces = api.namespaces();
      var leaders = Suppliers.memoize(api::leaders);
      namespaces.forEach(it -> rebalance(it, leaders));
    } catch (RuntimeException e) {
      LOG.warn("Could not read the other shards' Leases, and will retry: {}", e.getMessage());
    }
    requeueMoved();
  }

  private void rebalance(Namespace namespace, Supplier<ShardLeaders> leaders) {
    var key = namespace.getMetadata().getName();
    var assignment = ShardAssignment.of(namespace);
    var holds = assignment.holder().equals(name);
    var destination = assignment.isSettledOn(name) ? name : assignment.destination(leaders.get());
    var stays = destination.equals(name);
    // The cache may not yet show a handover that this leader has made. A conditional write detects
    // that, because it fails if the cached namespace is stale.
    var isIdle =
        setStranded(
            key,
            holds
                && stays
                && !assignment.isSettledOn(name)
                && (isStranded(key) || api.assign(namespace, name)));
    if (holds && !stays && isIdle) {
      drop(key);
      var _ = api.assign(namespace, destination);
    } else if (!holds && stays && !leaders.get().isLed(assignment.holder())) {
      var _ = api.assign(namespace, name);
    }
  }

  private synchronized boolean isStranded(String namespace) {
    return stranded.contains(namespace);
  }

  /**
   * Records whether the namespace is stranded here. Returns true if no reconcile is running in it.
   */
  private synchronized boolean setStranded(String namespace, boolean whether) {
    var _ = whether ? stranded.add(namespace) : stranded.remove(namespace);
    return !visits.contains(namespace);
  }

  /**
   * Stops a namespace's renewals before a handover. If the handover then fails, the namespace's
   * objects are requeued, and their renewals resume.
   */
  private void drop(String namespace) {
    stopRenewing.accept(namespace);
    synchronized (this) {
      skipped.add(namespace);
    }
  }

  /** Requeues the objects of each namespace that has come to this shard, or left it. */
  private void requeueMoved() {
    List<String> come;
    List<String> gone;
    synchronized (this) {
      // A reconcile subscribes before it visits, so with no subscriber there is nothing to requeue.
      skipped.removeIf(it -> !api.hasWaiters(it));
      come = skipped.stream().filter(it -> standing(it) == Standing.SERVED).toList();
      gone = worked.stream().filter(it -> standing(it) == Standing.ELSEWHERE).toList();
      come.forEach(skipped::remove);
      gone.forEach(worked::remove);
    }
    gone.forEach(stopRenewing);
    Iterables.concat(come, gone).forEach(api::requeueAll);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
