package dev.chandler.sandbox.databricks;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Allows a fixed number of calls in each second of the clock. */
final class RateLimit {
  private static final int CALLS = 300;

  private Instant second = Instant.EPOCH;
  private int used;

  boolean admits(Instant now) {
    var current = now.truncatedTo(ChronoUnit.SECONDS);
    if (!current.equals(second)) {
      second = current;
      used = 0;
    }
    return used++ < CALLS;
  }

  Optional<Instant> reopens() {
    return used < CALLS ? Optional.empty() : Optional.of(second.plusSeconds(1));
  }
}
