package dev.chandler.operator.history;

import dev.chandler.operator.cluster.PeriodicJob;
import dev.chandler.reconciler.history.Histories;
import java.time.Duration;
import java.time.InstantSource;

/** Keeps trying to store the histories that could not be, since their objects may have gone. */
public final class HistoryRetries {
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private HistoryRetries() {}

  public static PeriodicJob of(Histories histories, InstantSource clock) {
    return new PeriodicJob(
        "The retry of unsaved histories",
        new PeriodicJob.Schedule(INTERVAL, INTERVAL),
        clock,
        histories::retry);
  }
}
