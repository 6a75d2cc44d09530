package dev.chandler.operator.shard;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.chandler.operator.cluster.NamespaceOwnership;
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
 * The namespaces of one shard's leader. No two leaders work in one namespace: its holder finishes
 * what it has begun and then hands it on, and it is taken only from a shard that has no leader.
 */
public final class Shard implements NamespaceOwnership, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Shard.class);
  private static final Duration LOOK = Duration.ofSeconds(1);

  private final String name;
  private final ShardApi api;
  private final Consumer<String> stopRenewing;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

  private final Multiset<String> visits = HashMultiset.create();
  private final Multiset<String> slowVisits = HashMultiset.create();

  /** Those in which a pass has run since they came. */
  private final Set<String> worked = new HashSet<>();

  private final Set<String> turnedAway = new HashSet<>();

  /** Those that are labelled for a shard with no leader, and so stay here. */
  private final Set<String> guests = new HashSet<>();

  /** The function must not return until nothing more is written for that namespace. */
  public Shard(String name, ShardApi api, Consumer<String> stopRenewing) {
    this.name = name;
    this.api = api;
    this.stopRenewing = stopRenewing;
  }

  /** Call once the watches have started. */
  public void start() {
    var _ =
        timer.scheduleWithFixedDelay(this::rebalance, 0, LOOK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** How many that it holds are labelled for another. */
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
    // Pods need not wait for the last run of a namespace that is leaving.
    var slipsIn =
        standing == Standing.PAUSED && pace == Pace.QUICK && slowVisits.contains(namespace);
    if (standing != Standing.SERVED && !slipsIn) {
      turnedAway.add(namespace);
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
                it.isSettledOn(name) || guests.contains(namespace)
                    ? Standing.SERVED
                    : Standing.PAUSED)
        .orElse(Standing.ELSEWHERE);
  }

  /**
   * Hands on the namespaces that belong elsewhere, and takes those that belong here. A timer calls
   * it every second.
   */
  void rebalance() {
    try {
      // In this order: a leader whose Lease this look misses will itself see these annotations.
      var namespaces = api.namespaces();
      var leaders = Suppliers.memoize(api::leaders);
      namespaces.forEach(it -> look(it, leaders));
    } catch (RuntimeException e) {
      LOG.warn("Could not look at the other shards, and will again: {}", e.getMessage());
    }
    announce();
  }

  private void look(Namespace namespace, Supplier<ShardLeaders> leaders) {
    var placing = ShardAssignment.of(namespace);
    var holds = placing.holder().equals(name);
    var destination = placing.isSettledOn(name) ? name : placing.destination(leaders.get());
    var stays = destination.equals(name);
    var isIdle =
        host(namespace.getMetadata().getName(), holds && stays && !placing.isSettledOn(name));
    if (holds && !stays && isIdle) {
      drop(namespace.getMetadata().getName());
      api.assign(namespace, destination);
    } else if (!holds && stays && !leaders.get().isLed(placing.holder())) {
      api.assign(namespace, name);
    }
  }

  /** Returns whether no pass is running in it. */
  private synchronized boolean host(String namespace, boolean asGuest) {
    var _ = asGuest ? guests.add(namespace) : guests.remove(namespace);
    return !visits.contains(namespace);
  }

  /** If it stays after all, its passes run again and take up the renewals. */
  private void drop(String namespace) {
    stopRenewing.accept(namespace);
    synchronized (this) {
      turnedAway.add(namespace);
    }
  }

  /** Brings a pass to each object in the namespaces that have come or gone. */
  private void announce() {
    List<String> come;
    List<String> gone;
    synchronized (this) {
      // Whoever visits has subscribed first, so these have nobody left to tell.
      turnedAway.removeIf(it -> !api.hasWaiters(it));
      come = turnedAway.stream().filter(it -> standing(it) == Standing.SERVED).toList();
      gone = worked.stream().filter(it -> standing(it) == Standing.ELSEWHERE).toList();
      come.forEach(turnedAway::remove);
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
