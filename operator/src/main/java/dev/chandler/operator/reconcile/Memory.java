package dev.chandler.operator.reconcile;

import com.google.common.collect.Comparators;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Patience;
import java.time.Instant;
import java.time.InstantSource;

/** What is remembered of an object between passes. Losing it costs only time. */
final class Memory {
  private final Patience patience;
  private final Patience polling;
  private final Patience upkeep;
  private Instant alarm = Instant.MAX;
  private String revision = "";
  private String applied = "";
  private Instant checked;
  private Instant extraCheck = Instant.MAX;

  Memory(InstantSource clock) {
    patience = new Patience(clock);
    polling = new Patience(clock);
    upkeep = new Patience(clock);
    checked = clock.instant();
  }

  /**
   * Starts afresh for a new spec; and for an object that is not known to work, trusts no earlier
   * check.
   */
  void observe(ChandlerObject<?> object) {
    var seen =
        object.getMetadata().getUid()
            + "/"
            + object.getMetadata().getGeneration()
            + "/"
            + object.annotation(Annotations.ROTATE);
    alarm = Instant.MAX;
    if (!seen.equals(revision)) {
      var isFirst = revision.isEmpty();
      revision = seen;
      upkeep.reset();
      applied = "";
      patience.reset();
      polling.reset();
      // Its last check may have failed, which leaves no trace in the Ledger.
      if (!object.status().is(Status.AVAILABLE) || (isFirst && !object.status().is(Status.READY))) {
        distrust();
      }
    }
  }

  /** Whether this change is the one that was last tried. It is that from now on. */
  boolean isRepeated(String change) {
    var same = change.equals(applied);
    applied = change;
    return same;
  }

  Patience patience() {
    return patience;
  }

  /** Paces the retries of an {@link Upkeep}. */
  Patience upkeep() {
    return upkeep;
  }

  /** Has the cloud compared once more at this time, whatever the schedule. */
  void checkAt(Instant time) {
    extraCheck = time;
  }

  /** Whether the cloud is to be compared now. */
  boolean isDue(Instant scheduled, Instant now) {
    return !Comparators.min(scheduled, extraCheck).isAfter(now);
  }

  /** When to look again at something that goes on while the object is proven. */
  Instant poll() {
    return polling.backOff();
  }

  /** Asks for the next pass to come no later than this. */
  void wakeAt(Instant time) {
    alarm = Comparators.min(alarm, time);
  }

  Instant alarm(Instant passStarted) {
    return extraCheck.isAfter(passStarted) ? Comparators.min(alarm, extraCheck) : alarm;
  }

  Instant checked() {
    return checked;
  }

  void checkedAt(Instant time) {
    checked = time;
    extraCheck = extraCheck.isAfter(time) ? extraCheck : Instant.MAX;
  }

  /** Makes the next pass compare with the cloud. */
  void distrust() {
    checked = Instant.EPOCH;
  }
}
