package dev.chandler.operator.reconcile;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Patience;
import java.time.Instant;
import java.time.InstantSource;

/** What is remembered of an object between passes. Losing it costs only time. */
final class Memory {
  private final Patience patience;
  private String revision = "";
  private Instant checked;

  Memory(InstantSource clock) {
    patience = new Patience(clock);
    checked = clock.instant();
  }

  /** Starts afresh for a new spec; and for an object never yet proven, trusts no earlier check. */
  void observe(ChandlerObject<?> object) {
    var seen = object.getMetadata().getUid() + "/" + object.getMetadata().getGeneration();
    if (!seen.equals(revision)) {
      revision = seen;
      patience.reset();
      if (!object.status().is(Status.AVAILABLE)) {
        distrust();
      }
    }
  }

  Patience patience() {
    return patience;
  }

  Instant checked() {
    return checked;
  }

  void checkedAt(Instant time) {
    checked = time;
  }

  /** Makes the next pass compare with the cloud. */
  void distrust() {
    checked = Instant.EPOCH;
  }
}
