package dev.chandler.core;

import static java.util.Objects.requireNonNull;

/** Trouble in a step, classed by what would help. Its message is shown to users: no secrets. */
public final class Failure extends RuntimeException {
  private enum Remedy {
    RETRY,
    WAIT,
    PERSON
  }

  private final Remedy remedy;
  private final Reason reason;
  private final String fix;

  private Failure(Remedy remedy, Reason reason, String message, String fix) {
    super(message);
    this.remedy = remedy;
    this.reason = reason;
    this.fix = fix;
  }

  /** Throttling, an outage, a lost connection: retried without end. */
  public static Failure temporary(String message) {
    return new Failure(Remedy.RETRY, Reason.Retrying, message, "");
  }

  /** An error that a recent change explains: retried up to a deadline. */
  public static Failure propagation(String message) {
    return new Failure(Remedy.WAIT, Reason.WaitingForCloud, message, "");
  }

  /** Retrying cannot help. */
  public static Failure permanent(Reason reason, String message, String fix) {
    return new Failure(Remedy.PERSON, reason, message, fix);
  }

  public String message() {
    return requireNonNull(getMessage());
  }

  /** The message, and what to do about it. */
  public String advice() {
    return fix.isEmpty() ? message() : new Progress.Stalled(reason, message(), fix).message();
  }

  public Progress progress(Patience patience) {
    return switch (remedy) {
      case RETRY -> patience.retry(message());
      case WAIT -> patience.await(message());
      case PERSON -> new Progress.Stalled(reason, message(), fix);
    };
  }
}
