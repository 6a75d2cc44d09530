package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far some work has come, in the words of a history.
 *
 * @param reason the start of the message, which tells one trouble from another
 */
record Outcome(Result result, String reason, String message, HistoryEntry.@Nullable HeldPlan held) {
  static final Outcome PENDING = new Outcome(Result.Pending, "", "", null);

  /** The stalls in which something was tried and went wrong. In the others, Chandler refused. */
  private static final Set<Reason> FAILURES =
      Set.of(
          Reason.CloudRefused,
          Reason.ClusterRefused,
          Reason.LoginRefused,
          Reason.TimedOut,
          Reason.LedgerUnreadable,
          Reason.StateConflict,
          Reason.SecretConflict,
          Reason.Vanished,
          Reason.Unusable,
          Reason.ChartUnavailable,
          Reason.ModuleUnavailable,
          Reason.ProviderUnavailable,
          Reason.InstallFailed,
          Reason.UpgradeFailed,
          Reason.UninstallFailed,
          Reason.RolloutStopped);

  /** What tells one outcome from another. A message may differ from one attempt to the next. */
  record Gist(Result result, String reason, String heldPlan) {}

  Gist gist() {
    return new Gist(result, reason, held == null ? "" : held.id());
  }

  static Outcome saying(Result result, String message) {
    return new Outcome(result, message, message, null);
  }

  static Outcome of(Progress progress, Redaction redaction) {
    return switch (progress) {
      case Progress.Done _ -> saying(Result.Applied, "");
      case Progress.Waiting it when it.reason() == Reason.Retrying ->
          trouble(Result.Failed, it.reason(), redaction.message(it.what()));
      case Progress.Waiting _ -> PENDING;
      case Progress.Stalled it -> ofStall(it, redaction);
    };
  }

  private static Outcome ofStall(Progress.Stalled stall, Redaction redaction) {
    var held = stall.held();
    if (held != null) {
      return new Outcome(
          Result.Held, "", "", new HistoryEntry.HeldPlan(held.id(), redaction.actions(held)));
    }
    var result =
        stall.reason() == Reason.RolloutHeld
            ? Result.Held
            : FAILURES.contains(stall.reason()) ? Result.Failed : Result.Refused;
    return trouble(result, stall.reason(), redaction.message(stall.cause()));
  }

  private static Outcome trouble(Result result, Reason reason, String text) {
    return new Outcome(result, reason.name(), reason + (text.isEmpty() ? "" : ": " + text), null);
  }
}
