package dev.chandler.sdk;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Work that runs at intervals, on one replica. The number of runs and the time of the next run
 * survive restarts. If several runs were missed, one run makes up for all of them. A run that
 * throws is not retried.
 *
 * @param start the time of the first run; by default, one interval after the module first starts
 * @param completions the total number of runs
 */
public record Schedule(
    String name, Duration interval, Optional<Instant> start, long completions, Runnable work) {
  public Schedule {
    if (interval.compareTo(Duration.ofSeconds(1)) < 0 || completions < 1) {
      throw new IllegalArgumentException(
          "Schedule " + name + " must run at least once, and at most every second");
    }
  }

  /** A schedule that is being declared. Call {@link #run} to finish it. */
  public static final class Timing {
    private final String name;
    private final Duration interval;
    private final Consumer<Schedule> finished;
    private Optional<Instant> start = Optional.empty();
    private long completions = Long.MAX_VALUE;

    Timing(String name, Duration interval, Consumer<Schedule> finished) {
      this.name = name;
      this.interval = interval;
      this.finished = finished;
    }

    /** Sets the time of the first run. Later runs follow at whole intervals from that time. */
    public Timing startingAt(Instant first) {
      start = Optional.of(first);
      return this;
    }

    /** Ends the schedule after this many runs. */
    public Timing times(long count) {
      completions = count;
      return this;
    }

    /** Sets the work to run, and adds the schedule to the capability. */
    public void run(Runnable work) {
      finished.accept(new Schedule(name, interval, start, completions, work));
    }
  }
}
