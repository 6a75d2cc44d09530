package dev.chandler.core;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where some work stands. Waiting is a value: nothing in the line sleeps. */
public sealed interface Progress {
  /** With a sentence on a likely cause, if this is a wait for the cloud or has outlasted one. */
  default Progress withHint(String sentence) {
    return switch (this) {
      case Waiting it when it.reason() == Reason.WaitingForCloud ->
          new Waiting(it.reason(), it.what() + ". " + sentence, it.retryAt(), it.deadline());
      case Stalled it when it.reason() == Reason.TimedOut ->
          new Stalled(it.reason(), it.cause() + ". " + sentence, it.fix());
      default -> this;
    };
  }

  /** The work is done, and was seen to work. */
  record Done(Outputs outputs) implements Progress {}

  /**
   * The work goes on by itself.
   *
   * @param retryAt null if an event will say when
   * @param deadline when waiting becomes a stall; null if never
   */
  record Waiting(Reason reason, String what, @Nullable Instant retryAt, @Nullable Instant deadline)
      implements Progress {
    public static Waiting forEvent(Reason reason, String what) {
      return new Waiting(reason, what, null, null);
    }
  }

  /**
   * Someone must act.
   *
   * @param held the plan that was not let through, if that is the cause
   */
  record Stalled(Reason reason, String cause, String fix, @Nullable Change held)
      implements Progress {
    public Stalled(Reason reason, String cause, String fix) {
      this(reason, cause, fix, null);
    }

    public String message() {
      return cause + (cause.endsWith(".") ? " " : ". ") + fix;
    }
  }
}
