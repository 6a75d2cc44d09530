package dev.chandler.operator.cluster;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Slow work that is repeated on a thread of its own, one run at a time. It has no timer, so its
 * owner calls {@link #startIfDue} often. No method blocks.
 */
public final class PeriodicJob implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PeriodicJob.class);

  /**
   * When a job is due.
   *
   * @param first the time from the job's creation to its first run
   * @param interval the least time from the start of one run to the start of the next
   */
  public record Schedule(Duration first, Duration interval) {}

  private final String name;
  private final Duration interval;
  private final InstantSource clock;
  private final Runnable work;
  private final ThreadFactory threads;

  private Instant due;
  private @Nullable Thread running;
  private boolean closed;

  /** The name starts a sentence in the log, if a run fails. */
  public PeriodicJob(String name, Schedule schedule, InstantSource clock, Runnable work) {
    this(name, schedule, clock, work, Thread.ofVirtual().factory());
  }

  PeriodicJob(
      String name, Schedule schedule, InstantSource clock, Runnable work, ThreadFactory threads) {
    this.name = name;
    this.interval = schedule.interval();
    this.clock = clock;
    this.work = work;
    this.threads = threads;
    this.due = clock.instant().plus(schedule.first());
  }

  /** Starts the work if it is due. While a run is under way, it stays due. */
  public synchronized void startIfDue() {
    var now = clock.instant();
    if (!now.isBefore(due) && isIdle()) {
      due = now.plus(interval);
      start(work);
    }
  }

  /** Starts other work now, unless a run is under way. The schedule stays as it is. */
  public synchronized void startIfIdle(Runnable other) {
    if (isIdle()) {
      start(other);
    }
  }

  private boolean isIdle() {
    return !closed && (running == null || !running.isAlive());
  }

  private void start(Runnable run) {
    running = threads.newThread(() -> loggingFailure(run));
    running.start();
  }

  private void loggingFailure(Runnable run) {
    try {
      run.run();
    } catch (RuntimeException e) {
      LOG.warn("{} failed, and runs again later: {}", name, e.toString());
    }
  }

  /** Interrupts the run that is under way, and starts no other. */
  @Override
  public synchronized void close() {
    closed = true;
    if (running != null) {
      running.interrupt();
    }
  }
}
