package dev.chandler.sdk.watch;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A work queue with lanes. Each lane runs one task at a time, first in, first out. A new task
 * replaces a waiting task with the same key. A task that fails leaves its lane until its backoff
 * has passed, so it does not block the lane.
 */
final class WorkQueue implements AutoCloseable {
  private static final int WORKERS = 16;
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
  private static final Duration MAX_BACKOFF = Duration.ofMinutes(5);

  private record Task(Object lane, Object key, BooleanSupplier work, Duration backoff) {}

  private final Map<Object, SequencedMap<Object, Task>> lanes = new HashMap<>();
  private final Map<Object, Task> resting = new HashMap<>();
  private final ExecutorService workers =
      Executors.newFixedThreadPool(
          WORKERS, Thread.ofPlatform().daemon().name("watch-", 0).factory());
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
  private boolean closed;

  /** Queues a task. The work returns true if it is done, or false to be retried. */
  synchronized void offer(Object lane, Object key, BooleanSupplier work) {
    resting.remove(key);
    enqueue(new Task(lane, key, work, FIRST_BACKOFF));
  }

  /** Returns how many tasks are waiting, in a lane or for their backoff. */
  synchronized int size() {
    return resting.size() + lanes.values().stream().mapToInt(Map::size).sum();
  }

  private void enqueue(Task task) {
    if (closed) {
      return;
    }
    var idle = !lanes.containsKey(task.lane());
    lanes.computeIfAbsent(task.lane(), _ -> new LinkedHashMap<>()).put(task.key(), task);
    if (idle) {
      workers.execute(() -> runNext(task.lane()));
    }
  }

  private void runNext(Object lane) {
    var task = take(lane);
    if (task != null) {
      var done = false;
      try {
        done = task.work().getAsBoolean();
      } finally {
        finish(task, done);
      }
    }
  }

  private synchronized @Nullable Task take(Object lane) {
    var waiting = lanes.get(lane);
    return closed || waiting == null ? null : waiting.pollFirstEntry().getValue();
  }

  private synchronized void finish(Task task, boolean done) {
    var waiting = lanes.get(task.lane());
    if (closed || waiting == null) {
      return;
    }
    if (!done && !waiting.containsKey(task.key())) {
      resting.put(task.key(), task);
      var _ = timer.schedule(() -> retry(task), task.backoff().toMillis(), TimeUnit.MILLISECONDS);
    }
    if (waiting.isEmpty()) {
      lanes.remove(task.lane());
    } else {
      workers.execute(() -> runNext(task.lane()));
    }
  }

  private synchronized void retry(Task task) {
    if (resting.remove(task.key(), task)) {
      var doubled = task.backoff().multipliedBy(2);
      enqueue(
          new Task(
              task.lane(),
              task.key(),
              task.work(),
              doubled.compareTo(MAX_BACKOFF) < 0 ? doubled : MAX_BACKOFF));
    }
  }

  /** Drops the waiting tasks, interrupts the running ones, and waits briefly for those to end. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    timer.shutdownNow();
    workers.shutdownNow();
    try {
      var _ = workers.awaitTermination(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
