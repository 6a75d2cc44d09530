package dev.chandler.core;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The state of some work: done, waiting or stalled. Waiting is a returned value, so nothing in the
 * stage pipeline sleeps.
 */
public sealed interface Progress {
  /**
   * Appends a sentence about a likely cause, if this is a wait for the cloud or such a wait that
   * has timed out.
   */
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
   * The work will continue without anyone's help.
   *
   * @param retryAt when to requeue; null if an event will requeue the object
   * @param deadline when waiting becomes a stall; null if never
   */
  record Waiting(Reason reason, String what, @Nullable Instant retryAt, @Nullable Instant deadline)
      implements Progress {
    public static Waiting forEvent(Reason reason, String what) {
      return new Waiting(reason, what, null, null);
    }
  }

  /**
   * The work cannot continue until a person acts.
   *
   * @param held the plan that the Guard is holding, if that is the cause
   */
  record Stalled(Reason reason, String cause, String fix, @Nullable Change held)
      implements Progress {
    /**
     * The sentence with which a fix says that an edit has had no effect. The status corrects these
     * very words if part of the edit has been applied, because it withdraws access.
     */
    public static final String NOTHING_CHANGED = "Nothing has been changed.";

    public Stalled(Reason reason, String cause, String fix) {
      this(reason, cause, fix, null);
    }

    public String message() {
      return cause + (cause.endsWith(".") || cause.endsWith("?") ? " " : ". ") + fix;
    }
  }
}
