package dev.chandler.operator.history;

import dev.chandler.reconciler.history.Histories;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps trying to store the histories that could not be, since their objects may have gone. */
public final class HistoryRetries implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

  /** Starts at once. */
  public HistoryRetries(Histories histories) {
    var _ =
        timer.scheduleWithFixedDelay(
            histories::retry, INTERVAL.toSeconds(), INTERVAL.toSeconds(), TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
