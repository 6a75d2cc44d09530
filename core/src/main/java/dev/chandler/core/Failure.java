package dev.chandler.core;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Trouble in a step, classed by what would help. Its message is shown to users: no secrets. */
public final class Failure extends RuntimeException {
  private enum Remedy {
    RETRY,
    WAIT,
    FOLLOW,
    FOLLOW_ON,
    WATCH,
    EVENT,
    PERSON
  }

  private final Remedy remedy;
  private final Reason reason;
  private final String fix;

  private final @Nullable Change held;

  private Failure(Remedy remedy, Reason reason, String message, String fix) {
    this(remedy, reason, message, fix, null);
  }

  private Failure(Remedy remedy, Reason reason, String message, String fix, @Nullable Change held) {
    super(message);
    this.held = held;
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

  /** The same, where several such waits follow one another, and so each must end promptly. */
  public static Failure late(String message) {
    return new Failure(Remedy.FOLLOW, Reason.WaitingForCloud, message, "");
  }

  /** Work of some minutes that is followed as closely, and has no deadline. */
  public static Failure lengthy(String message) {
    return new Failure(Remedy.FOLLOW_ON, Reason.WaitingForCloud, message, "");
  }

  /** The cloud is at work on the resource, which may take hours. */
  public static Failure underWay(String message) {
    return new Failure(Remedy.WATCH, Reason.WaitingForCloud, message, "");
  }

  /** A spec that the cloud, or what the spec refers to, would not take. */
  public static Failure invalid(String field, String message, String fix) {
    return permanent(Reason.InvalidSpec, new Problem(field, message).toString(), fix);
  }

  /** Something that has been read is not there yet. Its coming brings another pass. */
  public static Failure awaiting(String message) {
    return new Failure(Remedy.EVENT, Reason.WaitingForDependency, message, "");
  }

  /** The resource is tagged as another cluster's. A takeover brings another pass. */
  public static Failure standby(String resource) {
    return new Failure(
        Remedy.EVENT,
        Reason.Standby,
        "Another cluster owns "
            + resource
            + ", so this one changes nothing. To make this cluster the owner, run: chandler takeover",
        "");
  }

  /** Retrying cannot help. */
  public static Failure permanent(Reason reason, String message, String fix) {
    return new Failure(Remedy.PERSON, reason, message, fix);
  }

  /** A stall, such as the guard's objection, where no progress can be returned. */
  public static Failure of(Progress.Stalled objection) {
    return new Failure(
        Remedy.PERSON, objection.reason(), objection.cause(), objection.fix(), objection.held());
  }

  /** The same trouble, in other words. */
  public Failure reworded(UnaryOperator<String> edit) {
    return new Failure(remedy, reason, edit.apply(message()), fix, held);
  }

  public Reason reason() {
    return reason;
  }

  public boolean isTemporary() {
    return remedy == Remedy.RETRY;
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
      case FOLLOW -> patience.follow(message(), true);
      case FOLLOW_ON -> patience.follow(message(), false);
      case WATCH -> patience.watch(message());
      case EVENT -> Progress.Waiting.forEvent(reason, message());
      case PERSON -> new Progress.Stalled(reason, message(), fix, held);
    };
  }
}
