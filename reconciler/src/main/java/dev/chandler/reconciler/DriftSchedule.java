package dev.chandler.reconciler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.chandler.manifests.ObjectKey;
import java.time.Duration;
import java.time.Instant;

/**
 * When each object is next checked for drift. Every object has its own fixed offset in the
 * interval, so checks are spread out, and a restart does not trigger any check early.
 */
public record DriftSchedule(Duration interval) {
  Instant nextCheck(ObjectKey object, Instant after) {
    long period = interval.toMillis();
    long offset =
        Hashing.farmHashFingerprint64().hashString(object.toString(), UTF_8).asLong() >>> 1;
    return after.plusMillis(period - Math.floorMod(after.toEpochMilli() - offset, period));
  }
}
