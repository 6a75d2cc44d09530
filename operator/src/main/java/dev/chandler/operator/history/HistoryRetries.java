package dev.chandler.operator.history;

import dev.chandler.reconciler.history.Histories;
import java.time.Duration;

/** Keeps trying to store the histories that could not be, since their objects may have gone. */
public final class HistoryRetries implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private final Thread thread;
  private volatile boolean closed;

  /** Starts at once. */
  public HistoryRetries(Histories histories) {
    thread = Thread.ofVirtual().name("history-retries").start(() -> run(histories));
  }

  private void run(Histories histories) {
    try {
      while (!closed) {
        Thread.sleep(INTERVAL);
        histories.retry();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
