package dev.chandler.reconciler;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.StagePipeline;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What has come of a withdrawal of access that did not wait for the present spec. The status keeps
 * that spec's reason, and tells of the withdrawal between its cause and its fix.
 */
sealed interface WithdrawalOutcome {
  /** Two causes of this length leave room for a fix, which may end in a command. */
  int LONGEST_CAUSE = 700;

  /** What to add to a message that already has this cause, with no last full stop. */
  String text(String cause);

  /** The fix for the present spec, without any claim that the withdrawal has made untrue. */
  default String corrected(String fix) {
    return fix.replace(Progress.Stalled.NOTHING_CHANGED, "Nothing else has been changed.");
  }

  default Progress addedTo(Progress result) {
    return switch (result) {
      case Progress.Stalled it ->
          new Progress.Stalled(it.reason(), after(it.cause()), corrected(it.fix()), it.held());
      case Progress.Waiting it ->
          new Progress.Waiting(it.reason(), after(it.what()), it.retryAt(), it.deadline());
      case Progress.Done _ -> result;
    };
  }

  private String after(String cause) {
    return shortened(cause) + ". " + text(cause);
  }

  private static String shortened(String cause) {
    return Ascii.truncate(CharMatcher.is('.').trimTrailingFrom(cause), LONGEST_CAUSE, "..");
  }

  private static String named(List<String> fields) {
    return fields.stream().map(it -> "spec." + it).collect(joining(" and "));
  }

  /**
   * These fields of the present spec are in force.
   *
   * @param awaited the objects that only the present spec names, to which they grant nothing yet
   */
  record Applied(List<String> fields, List<Reference> awaited) implements WithdrawalOutcome {
    @Override
    public String text(String cause) {
      var objects = awaited.stream().map(Reference::toString).sorted().collect(joining(" and "));
      return named(fields)
          + (fields.size() == 1
              ? " has been applied already, with whatever it adds, since it takes"
              : " have been applied already, with whatever they add, since they take")
          + " access away and a withdrawal never waits"
          + (objects.isEmpty() ? "" : ". The new access to " + objects + " still waits");
    }
  }

  /** Steps that look for access to withdraw could not, and have said so in these notes. */
  record Unchecked(List<String> notes) implements WithdrawalOutcome {
    @Override
    public String text(String cause) {
      return shortened(String.join(". ", notes));
    }

    @Override
    public String corrected(String fix) {
      return fix;
    }
  }

  /**
   * The access may still work.
   *
   * @param fields the present spec's fields that take it away; empty if another object does
   * @param hasFailed false if the obstacle is a mere wait, or may concern another resource
   */
  record Unfinished(List<String> fields, Progress obstacle, boolean hasFailed)
      implements WithdrawalOutcome {
    private static final Set<Reason> NEEDING_A_PERSON =
        Set.of(
            Reason.AwaitingApproval,
            Reason.Vanished,
            Reason.Unusable,
            Reason.NamespaceNotAdmitted,
            Reason.Standby);

    /** A withdrawal whose own work has ended in this way. */
    static Unfinished of(List<String> fields, Progress obstacle) {
      var isUnderWay =
          obstacle instanceof Progress.Waiting it && it.reason() == Reason.WaitingForCloud;
      // A step whose plan is held still makes the withdrawals that it can make apart from that.
      var isHeld = obstacle instanceof Progress.Stalled it && it.held() != null;
      return new Unfinished(fields, obstacle, !isUnderWay && !isHeld);
    }

    /** Empty if the run has left no withdrawal in doubt. A sure failure is told before a doubt. */
    static Optional<Unfinished> after(List<String> fields, StagePipeline run, Progress result) {
      var work =
          run.unfinishedWork()
              .map(it -> it.equals(result) ? of(fields, it) : new Unfinished(fields, it, false));
      return run.failedWithdrawal()
          .map(it -> of(fields, it))
          .or(() -> work.filter(Unfinished::hasFailed))
          .or(() -> run.unplannedWithdrawal().map(it -> new Unfinished(fields, it, false)))
          .or(() -> work);
    }

    /** Requeues the object for the next attempt, unless only a person or an event can help. */
    void scheduleRetry(ObjectMemory memory) {
      if (obstacle instanceof Progress.Waiting it && it.retryAt() != null) {
        memory.requeueBy(it.retryAt());
      } else if (obstacle instanceof Progress.Stalled it
          && !NEEDING_A_PERSON.contains(it.reason())) {
        memory.requeueBy(memory.maintenanceBackoff().nextAttempt());
      }
    }

    @Override
    public String text(String cause) {
      var why = why();
      return "A withdrawal of access"
          + (fields.isEmpty() ? "" : " in " + named(fields))
          + (hasFailed ? " has not been carried out" : " may not have been carried out yet")
          + ", so that access may still work"
          + (why.startsWith(cause) ? "" : ": " + shortened(why));
    }

    /** Maintenance takes no approval, so the command that would approve its plan is left out. */
    private String why() {
      return switch (obstacle) {
        case Progress.Stalled it when it.held() != null ->
            "putting back the last applied spec needs an approval. " + it.cause();
        case Progress.Stalled it -> it.message();
        case Progress.Waiting it -> it.what();
        case Progress.Done _ -> throw new IllegalStateException("Work that is done is no obstacle");
      };
    }
  }
}
