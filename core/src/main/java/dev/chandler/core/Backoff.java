package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Paces the retries of one object: the longer the object has waited, the less often it is retried.
 *
 * <p>A Backoff is kept in memory between reconciles, and is used by one reconcile at a time.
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

  /** Records which stage is running, because each stage has its own deadline. */
  void enter(String name) {
    stage = name;
  }

  /** Waits for the cloud to catch up. Once the deadline has passed, the result is a stall. */
  public Progress waitUntilDeadline(String what) {
    var now = clock.instant();
    return until(what, now, next(waitingSince(now), now));
  }

  /**
   * Waits for the cloud with short pauses: a twentieth of the time waited so far, and at most five
   * seconds.
   */
  Progress pollOften(String what, boolean hasDeadline) {
    var now = clock.instant();
    var pause = Duration.between(waitingSince(now), now).dividedBy(20);
    var next = now.plus(Comparators.min(Comparators.max(pause, SHORTEST), LONGEST_IF_FOLLOWED));
    if (hasDeadline) {
      return until(what, now, next);
    }
    // Only the last 100 seconds of this wait count towards the deadline of a later wait.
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

  /** Waits with no deadline, for work that the cloud is known to be doing. */
  public Progress.Waiting waitWithoutDeadline(String what) {
    return new Progress.Waiting(Reason.WaitingForCloud, what, nextAttempt(), null);
  }

  /** Retries after a failure, with no deadline. */
  public Progress.Waiting retry(String what) {
    return new Progress.Waiting(Reason.Retrying, what, nextAttempt(), null);
  }

  /** The time, for a step that keeps a deadline of its own in the Ledger. */
  public Instant now() {
    return clock.instant();
  }

  /** Whether a change made at this time is so recent that the cloud may not show it yet. */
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

  /** Resets the backoff, after progress or a change of the spec. */
  public void reset() {
    retryingSince = null;
    waitingSince = null;
  }

  private static Instant next(Instant since, Instant now) {
    var pause = Duration.between(since, now).dividedBy(3);
    return now.plus(Comparators.min(Comparators.max(pause, SHORTEST), LONGEST));
  }
}
