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
public final class Backoff {
  static final Duration DEADLINE = Duration.ofMinutes(10);
  private static final Duration SHORTEST = Duration.ofMillis(500);
  private static final Duration LONGEST = Duration.ofMinutes(1);

  private static final Duration LONGEST_IF_FOLLOWED = Duration.ofSeconds(5);

  private final InstantSource clock;
  private @Nullable Instant retryingSince;
  private @Nullable Instant waitingSince;
  private String stage = "";
  private String waitingStage = "";

  public Backoff(InstantSource clock) {
    this.clock = clock;
  }

  /** Each stage has a deadline of its own. */
  void enter(String name) {
    stage = name;
  }

  /** Waits for the cloud to catch up, and stalls if it has not by the deadline. */
  public Progress waitUntilDeadline(String what) {
    var now = clock.instant();
    return until(what, now, next(waitingSince(now), now));
  }

  /** The same, but so often that it is a twentieth of the wait late at most, and a few seconds. */
  Progress pollOften(String what, boolean hasDeadline) {
    var now = clock.instant();
    var pause = Duration.between(waitingSince(now), now).dividedBy(20);
    var next = now.plus(Comparators.min(Comparators.max(pause, SHORTEST), LONGEST_IF_FOLLOWED));
    if (hasDeadline) {
      return until(what, now, next);
    }
    // Time spent here does not count towards the deadline of what follows.
    waitingSince =
        Comparators.max(waitingSince(now), now.minus(LONGEST_IF_FOLLOWED.multipliedBy(20)));
    return new Progress.Waiting(Reason.WaitingForCloud, what, next, null);
  }

  private Instant waitingSince(Instant now) {
    var since = stage.equals(waitingStage) ? requireNonNullElse(waitingSince, now) : now;
    waitingSince = since;
    waitingStage = stage;
    return since;
  }

  private Progress until(String what, Instant now, Instant next) {
    var deadline = waitingSince(now).plus(DEADLINE);
    if (now.isBefore(deadline)) {
      return new Progress.Waiting(Reason.WaitingForCloud, what, next, deadline);
    }
    return new Progress.Stalled(
        Reason.TimedOut,
        "Still failing after " + DEADLINE.toMinutes() + " minutes: " + what,
        "A new permission would have taken effect by now, so look for a policy that forbids the call.");
  }

  /** Waits for work that the cloud is seen to be doing, however long it takes. */
  public Progress.Waiting waitWithoutDeadline(String what) {
    return new Progress.Waiting(Reason.WaitingForCloud, what, nextAttempt(), null);
  }

  /** Tries again later, however long it takes. */
  public Progress.Waiting retry(String what) {
    return new Progress.Waiting(Reason.Retrying, what, nextAttempt(), null);
  }

  /** Whether a change that was made at this time may still be on its way. */
  public boolean isRecent(Instant change) {
    return clock.instant().isBefore(change.plus(DEADLINE));
  }

  /** When to try again after a failure. */
  public Instant nextAttempt() {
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
