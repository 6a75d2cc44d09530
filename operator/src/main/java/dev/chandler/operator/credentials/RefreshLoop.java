package dev.chandler.operator.credentials;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs time-based work at a fixed interval, and detects when it has stopped running. */
public final class RefreshLoop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RefreshLoop.class);
  private static final int LATE_INTERVALS = 5;

  /**
   * The loop counts as stuck only after this long, so that a brief pause of the machine does not
   * restart the operator.
   */
  private static final Duration LEAST_LATENESS = Duration.ofSeconds(30);

  private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
  private final Duration interval;
  private final InstantSource clock;
  private volatile Instant lastTick;

  /** The work must not block. */
  public RefreshLoop(Duration interval, InstantSource clock, Runnable work) {
    this.interval = interval;
    this.clock = clock;
    this.lastTick = clock.instant();
    var _ =
        ticker.scheduleWithFixedDelay(
            () -> tick(work), 0, interval.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void tick(Runnable work) {
    try {
      work.run();
      lastTick = clock.instant();
    } catch (RuntimeException e) {
      LOG.error("The refresh loop failed", e);
    }
  }

  public boolean isStuck() {
    return lastTick
        .plus(Comparators.max(interval.multipliedBy(LATE_INTERVALS), LEAST_LATENESS))
        .isBefore(clock.instant());
  }

  @Override
  public void close() {
    ticker.shutdownNow();
  }
}
