package dev.chandler.sdk.server;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Answers the calls that time out. One thread checks all calls periodically, so a call that
 * finishes in time needs no timer and no second thread.
 */
final class Deadlines implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(50);

  /** A callback that ignores its interrupt for this long is assumed never to end. */
  private static final Duration RUNAWAY = Duration.ofMinutes(1);

  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("admission-deadlines").factory());

  Deadlines() {
    var _ =
        ticker.scheduleWithFixedDelay(
            () -> calls.forEach(Call::expireIfDue), 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Starts timing the current thread's work. If the work times out, {@code instead} runs on another
   * thread.
   */
  Call begin(long dueNanos, Runnable instead) {
    var call = new Call(dueNanos, instead);
    calls.add(call);
    return call;
  }

  boolean hasRunaway() {
    return calls.stream().anyMatch(it -> System.nanoTime() - it.due > RUNAWAY.toNanos());
  }

  @Override
  public void close() {
    ticker.shutdownNow();
  }

  final class Call {
    private final Thread worker = Thread.currentThread();
    private final long due;
    private final Runnable instead;
    private boolean settled;

    private Call(long due, Runnable instead) {
      this.due = due;
      this.instead = instead;
    }

    /**
     * Stops timing. Returns whether the worker finished in time, in which case it must send the
     * answer.
     */
    synchronized boolean finish() {
      calls.remove(this);
      // An interrupt that is left over would close the next connection that this thread uses.
      var _ = Thread.interrupted();
      var inTime = !settled;
      settled = true;
      return inTime;
    }

    private synchronized void expireIfDue() {
      if (!settled && System.nanoTime() - due >= 0) {
        settled = true;
        Thread.startVirtualThread(
            () -> {
              // Answer first, or the interrupt could fail this callback and let the next one start.
              try {
                instead.run();
              } finally {
                interrupt();
              }
            });
      }
    }

    private synchronized void interrupt() {
      if (calls.contains(this)) {
        worker.interrupt();
      }
    }
  }
}
