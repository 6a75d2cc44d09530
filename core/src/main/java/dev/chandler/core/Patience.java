package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Paces the retries of one object: the longer it has waited, the less often it asks.
 *
 * <p>It is kept in memory between passes, and used by one pass at a time.
 */
public final class Patience {
  static final Duration DEADLINE = Duration.ofMinutes(10);
  private static final Duration SHORTEST = Duration.ofMillis(500);
  private static final Duration LONGEST = Duration.ofMinutes(1);

  private final InstantSource clock;
  private @Nullable Instant retryingSince;
  private @Nullable Instant waitingSince;

  public Patience(InstantSource clock) {
    this.clock = clock;
  }

  /** Waits for the cloud to catch up, and stalls if it has not by the deadline. */
  public Progress await(String what) {
    var now = clock.instant();
    var since = requireNonNullElse(waitingSince, now);
    waitingSince = since;
    var deadline = since.plus(DEADLINE);
    if (now.isBefore(deadline)) {
      return new Progress.Waiting(Reason.WaitingForCloud, what, next(since, now), deadline);
    }
    return new Progress.Stalled(
        Reason.TimedOut,
        "Still failing after " + DEADLINE.toMinutes() + " minutes: " + what,
        "This is too long for propagation. Look for a policy that forbids it.");
  }

  /** Tries again later, however long it takes. */
  public Progress.Waiting retry(String what) {
    return new Progress.Waiting(Reason.Retrying, what, backOff(), null);
  }

  /** When to try again after a failure. */
  public Instant backOff() {
    var now = clock.instant();
    var since = requireNonNullElse(retryingSince, now);
    retryingSince = since;
    return next(since, now);
  }

  /** Starts afresh, after progress or a new spec. */
  public void reset() {
    retryingSince = null;
    waitingSince = null;
  }

  private static Instant next(Instant since, Instant now) {
    var pause = Duration.between(since, now).dividedBy(3);
    return now.plus(Comparators.min(Comparators.max(pause, SHORTEST), LONGEST));
  }
}
