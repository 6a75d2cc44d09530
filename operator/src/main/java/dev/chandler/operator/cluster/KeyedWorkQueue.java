package dev.chandler.operator.cluster;

import com.google.common.collect.Maps;
import dev.chandler.manifests.ObjectKey;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A work queue for keys that no controller owns. It runs one reconcile at a time for each key, and
 * runs another if the key was requeued meanwhile.
 */
public final class KeyedWorkQueue {
  private static final Logger LOG = LoggerFactory.getLogger(KeyedWorkQueue.class);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

  private final Function<ObjectKey, Optional<Instant>> reconcile;
  private final InstantSource clock;
  private final Set<ObjectKey> wanted = new HashSet<>();
  private final Set<ObjectKey> running = new HashSet<>();
  private final Map<ObjectKey, Instant> alarms = new HashMap<>();
  private boolean open;

  /** The function reconciles one key, and returns when to requeue it, or empty for never. */
  public KeyedWorkQueue(Function<ObjectKey, Optional<Instant>> reconcile, InstantSource clock) {
    this.reconcile = reconcile;
    this.clock = clock;
  }

  /**
   * Opens or closes the queue. Reconciles start only while it is open, and keys that are queued
   * before then wait.
   */
  public synchronized void open(boolean whether) {
    open = whether;
    List.copyOf(wanted).forEach(this::requeue);
  }

  public synchronized void requeue(ObjectKey key) {
    wanted.add(key);
    if (open && running.add(key)) {
      wanted.remove(key);
      alarms.remove(key);
      Thread.startVirtualThread(() -> key.concerning(() -> run(key)));
    }
  }

  public synchronized void requeueDue() {
    var now = clock.instant();
    List.copyOf(Maps.filterValues(alarms, at -> !at.isAfter(now)).keySet()).forEach(this::requeue);
  }

  private void run(ObjectKey key) {
    var next = Optional.of(clock.instant().plus(AFTER_FAILURE));
    try {
      next = reconcile.apply(key);
    } catch (RuntimeException e) {
      LOG.warn("Reconciling {} failed: {}", key, e.getMessage());
    } finally {
      finish(key, next);
    }
  }

  private synchronized void finish(ObjectKey key, Optional<Instant> next) {
    running.remove(key);
    next.ifPresent(at -> alarms.put(key, at));
    if (wanted.contains(key)) {
      requeue(key);
    }
  }
}
