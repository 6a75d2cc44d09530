package dev.chandler.core;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An error in a step, together with how to retry it. The message is shown to users, so it must hold
 * no secret.
 */
public final class Failure extends RuntimeException {
  private enum Retry {
    WITH_BACKOFF,
    UNTIL_DEADLINE,
    OFTEN_UNTIL_DEADLINE,
    WITHOUT_DEADLINE,
    OFTEN_WITHOUT_DEADLINE,
    ON_EVENT,
    NEVER
  }

  private final Retry retry;
  private final Reason reason;
  private final String fix;

  private final @Nullable Change held;

  private Failure(Retry retry, Reason reason, String message, String fix) {
    this(retry, reason, message, fix, null);
  }

  private Failure(Retry retry, Reason reason, String message, String fix, @Nullable Change held) {
    super(message);
    this.held = held;
    this.retry = retry;
    this.reason = reason;
    this.fix = fix;
  }

  /**
   * A failure such as throttling, an outage or a lost connection. It is retried with backoff,
   * without end.
   */
  public static Failure temporary(String message) {
    return new Failure(Retry.WITH_BACKOFF, Reason.Retrying, message, "");
  }

  /**
   * The cloud does not show a recent change yet, as with a new IAM role. It is retried for ten
   * minutes, and then the object stalls.
   */
  public static Failure notYetVisible(String message) {
    return new Failure(Retry.UNTIL_DEADLINE, Reason.WaitingForCloud, message, "");
  }

  /** The cloud is still working on the resource, which may take hours. There is no deadline. */
  public static Failure inProgress(String message) {
    return new Failure(Retry.WITHOUT_DEADLINE, Reason.WaitingForCloud, message, "");
  }

  /**
   * This same wait, but retried at least every five seconds. Use it where several waits follow one
   * another, so that the delays of a slow backoff do not add up.
   */
  public Failure polledOften() {
    var faster =
        switch (retry) {
          case UNTIL_DEADLINE -> Retry.OFTEN_UNTIL_DEADLINE;
          case WITHOUT_DEADLINE -> Retry.OFTEN_WITHOUT_DEADLINE;
          default -> throw new IllegalStateException("Only a wait for the cloud is polled");
        };
    return new Failure(faster, reason, message(), fix, held);
  }

  /** This same wait, with the fix to show if it reaches its deadline. */
  public Failure withFixIfItLasts(String advice) {
    return new Failure(retry, reason, message(), advice, held);
  }

  /** The spec is not acceptable to the cloud, or does not fit an object that it refers to. */
  public static Failure invalid(String field, String message, String fix) {
    return permanent(Reason.InvalidSpec, new Problem(field, message).toString(), fix);
  }

  /**
   * An object that the reconcile tried to read does not exist yet. Its creation requeues the
   * waiting object.
   */
  public static Failure waitingForDependency(String message) {
    return new Failure(Retry.ON_EVENT, Reason.WaitingForDependency, message, "");
  }

  /** The resource is tagged as another cluster's. A takeover requeues the object. */
  public static Failure standby(String resource) {
    return new Failure(
        Retry.ON_EVENT,
        Reason.Standby,
        "Another cluster owns "
            + resource
            + ", so this one changes nothing. To make this cluster the owner, run: chandler takeover",
        "");
  }

  /** The object waits for another to hand over its resource. That object's status requeues it. */
  public static Failure moving(String message) {
    return new Failure(Retry.ON_EVENT, Reason.Moving, message, "");
  }

  /** A move cannot be made as it is declared, and nothing of it has been. */
  public static Failure moveRefused(String cause, String fix) {
    return permanent(Reason.MoveRefused, cause, "Nothing has moved. " + fix);
  }

  /** A failure that retrying cannot fix. The object stalls. */
  public static Failure permanent(Reason reason, String message, String fix) {
    return new Failure(Retry.NEVER, reason, message, fix);
  }

  /**
   * Wraps a stall, such as the Guard's objection, for code that cannot return a {@link Progress}.
   */
  public static Failure of(Progress.Stalled objection) {
    return new Failure(
        Retry.NEVER, objection.reason(), objection.cause(), objection.fix(), objection.held());
  }

  /** This same failure, with an edited message. */
  public Failure reworded(UnaryOperator<String> edit) {
    return new Failure(retry, reason, edit.apply(message()), fix, held);
  }

  public Reason reason() {
    return reason;
  }

  /** What a person should do about the failure. Usually empty if the failure is retried. */
  public String fix() {
    return fix;
  }

  public boolean isTemporary() {
    return retry == Retry.WITH_BACKOFF;
  }

  public String message() {
    return requireNonNull(getMessage());
  }

  /** The message, followed by the fix if there is one. */
  public String advice() {
    return fix.isEmpty() ? message() : new Progress.Stalled(reason, message(), fix).message();
  }

  public Progress progress(Backoff backoff) {
    return switch (retry) {
      case WITH_BACKOFF -> backoff.retry(message());
      case UNTIL_DEADLINE -> withOwnFix(backoff.waitUntilDeadline(message()));
      case OFTEN_UNTIL_DEADLINE -> withOwnFix(backoff.pollOften(message(), true));
      case WITHOUT_DEADLINE -> backoff.waitWithoutDeadline(message());
      case OFTEN_WITHOUT_DEADLINE -> backoff.pollOften(message(), false);
      case ON_EVENT -> Progress.Waiting.forEvent(reason, message());
      case NEVER -> new Progress.Stalled(reason, message(), fix, held);
    };
  }

  private Progress withOwnFix(Progress progress) {
    return progress instanceof Progress.Stalled it && !fix.isEmpty()
        ? new Progress.Stalled(it.reason(), it.cause(), fix)
        : progress;
  }
}
