package dev.chandler.reconciler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.chandler.manifests.ObjectKey;
import java.time.Duration;
import java.time.Instant;

/**
 * When each object is next compared with the cloud. Every object has its own moment in the
 * interval, so checks are spread out, and a restart starts none early.
 */
public record DriftSchedule(Duration interval) {
  Instant nextCheck(ObjectKey object, Instant after) {
    long period = interval.toMillis();
    long offset =
        Hashing.farmHashFingerprint64().hashString(object.toString(), UTF_8).asLong() >>> 1;
    return after.plusMillis(period - Math.floorMod(after.toEpochMilli() - offset, period));
  }
}
