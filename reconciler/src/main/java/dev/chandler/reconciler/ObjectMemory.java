package dev.chandler.reconciler;

import com.google.common.collect.Comparators;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Backoff;
import dev.chandler.core.Progress;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.history.Recorder;
import java.time.Instant;
import java.time.InstantSource;

/**
 * What the reconciler keeps in memory about an object between reconciles. Losing this, as in a
 * restart, costs only time.
 */
final class ObjectMemory {
  private final ObjectKey key;
  private final DriftSchedule drift;
  private final InstantSource clock;
  private final Backoff backoff;
  private final Backoff pollingBackoff;
  private final Backoff maintenanceBackoff;

  private final Recorder.Memory history = new Recorder.Memory();
  private Instant requeueAt = Instant.MAX;
  private String observed = "";
  private String lastChange = "";
  private Instant lastCheck;
  private Instant extraCheck = Instant.MAX;

  ObjectMemory(ObjectKey key, DriftSchedule drift, InstantSource clock) {
    this.key = key;
    this.drift = drift;
    this.clock = clock;
    backoff = new Backoff(clock);
    pollingBackoff = new Backoff(clock);
    maintenanceBackoff = new Backoff(clock);
    lastCheck = clock.instant();
  }

  /**
   * Starts a reconcile. A new spec resets the backoffs, and forces a drift check unless the object
   * is Available.
   */
  void observe(ChandlerObject<?> object) {
    var seen =
        object.getMetadata().getUid()
            + "/"
            + object.getMetadata().getGeneration()
            + "/"
            + object.annotation(Annotations.ROTATE);
    requeueAt = Instant.MAX;
    if (!seen.equals(observed)) {
      var isFirst = observed.isEmpty();
      observed = seen;
      lastChange = "";
      maintenanceBackoff.reset();
      backoff.reset();
      pollingBackoff.reset();
      // The last drift check before a restart may have failed, and the Ledger does not record that.
      if (!object.status().is(Status.AVAILABLE) || (isFirst && !object.status().is(Status.READY))) {
        forceDriftCheck();
      }
    }
  }

  /**
   * Remembers the change that is being applied, and says whether it is the same as the one before.
   */
  boolean isRepeated(String change) {
    var same = change.equals(lastChange);
    lastChange = change;
    return same;
  }

  Recorder.Memory history() {
    return history;
  }

  Backoff backoff() {
    return backoff;
  }

  /** The backoff for {@link Maintenance}, whose retries are independent of the current spec's. */
  Backoff maintenanceBackoff() {
    return maintenanceBackoff;
  }

  /** When to poll again for something that is still in progress although the object is proven. */
  Instant nextPoll() {
    return pollingBackoff.nextAttempt();
  }

  /** Requeues the object no later than this time. */
  void requeueBy(Instant time) {
    requeueAt = Comparators.min(requeueAt, time);
  }

  /** When to requeue after a reconcile that started at this time. */
  Instant nextReconcile(Progress progress, Instant started) {
    var usual =
        progress instanceof Progress.Waiting waiting && waiting.retryAt() != null
            ? waiting.retryAt()
            : drift.nextCheck(key, started);
    return Comparators.min(
        usual, extraCheck.isAfter(started) ? Comparators.min(requeueAt, extraCheck) : requeueAt);
  }

  boolean isDriftCheckDue() {
    return !Comparators.min(drift.nextCheck(key, lastCheck), extraCheck).isAfter(clock.instant());
  }

  /** Adds one drift check at this time, in addition to the scheduled checks. */
  void addDriftCheck(Instant time) {
    extraCheck = time;
  }

  /** Makes the next reconcile check for drift. */
  void forceDriftCheck() {
    lastCheck = Instant.EPOCH;
  }

  void checkedDriftAt(Instant time) {
    lastCheck = time;
    extraCheck = extraCheck.isAfter(time) ? extraCheck : Instant.MAX;
  }
}
