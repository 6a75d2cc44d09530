package dev.chandler.reconciler;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.chandler.api.Status;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Computes the four status conditions from an object's progress. */
final class Conditions {
  private static final int MAX_MESSAGE_LENGTH = 2000;

  private static final String STANDBY =
      "Another cluster owns the state. This one publishes Secrets from it, and changes nothing until chandler takeover";

  private final Status before;
  private final long generation;
  private final Instant now;

  Conditions(Status before, long generation, Instant now) {
    this.before = before;
    this.generation = generation;
    this.now = now;
  }

  List<Status.Condition> of(Progress progress, boolean available, boolean standby) {
    var borrowed = standby && progress instanceof Progress.Done;
    var reason = borrowed ? Reason.Standby : reason(progress);
    var message = Ascii.truncate(borrowed ? STANDBY : message(progress), MAX_MESSAGE_LENGTH, "...");
    var waiting = progress instanceof Progress.Waiting;
    var working = waiting && reason != Reason.Suspended;
    var stalled = progress instanceof Progress.Stalled;
    return List.of(
        condition(Status.READY, !waiting && !stalled, reason, message),
        condition(Status.RECONCILING, working, reason, working ? message : ""),
        condition(Status.STALLED, stalled, reason, stalled ? message : ""),
        condition(Status.AVAILABLE, available, available ? Reason.Proven : Reason.NotProven, ""));
  }

  private static Reason reason(Progress progress) {
    return switch (progress) {
      case Progress.Done done when done.outputs().text(Outputs.MOVED).isPresent() -> Reason.Moved;
      case Progress.Done done when done.outputs().is(Outputs.DRIFTED) -> Reason.Drifted;
      case Progress.Done done ->
          done.outputs().text(Outputs.PENDING).isPresent()
              ? Reason.PendingMaintenance
              : Reason.Proven;
      case Progress.Waiting waiting -> waiting.reason();
      case Progress.Stalled stalled -> stalled.reason();
    };
  }

  private static String message(Progress progress) {
    return switch (progress) {
      case Progress.Done done when done.outputs().text(Outputs.MOVED).isPresent() ->
          done.outputs().text(Outputs.MOVED).orElseThrow();
      case Progress.Done done ->
          String.join(
              ". ",
              Lists.asList(
                  done.outputs()
                      .text(Outputs.PENDING)
                      .orElse(
                          done.outputs().notes().isEmpty()
                              ? "Matches its spec, and was seen to work"
                              : Status.BEFORE_NOTES),
                  done.outputs().notes().toArray(String[]::new)));
      case Progress.Waiting waiting ->
          waiting.deadline() == null
              ? waiting.what()
              : Ascii.truncate(waiting.what(), MAX_MESSAGE_LENGTH - 100, "...")
                  + " (tried again until "
                  + waiting.deadline().truncatedTo(ChronoUnit.SECONDS)
                  + ")";
      case Progress.Stalled stalled -> stalled.message();
    };
  }

  private Status.Condition condition(String type, boolean holds, Reason reason, String message) {
    var status = holds ? "True" : "False";
    var since =
        before
            .condition(type)
            .filter(last -> last.status().equals(status))
            .map(Status.Condition::lastTransitionTime)
            .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
    return new Status.Condition(type, status, reason.name(), message, since, generation);
  }
}
