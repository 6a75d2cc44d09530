package dev.chandler.operator.credentials;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.random.RandomGenerator;

/**
 * How long before they expire credentials are replaced.
 *
 * <p>Some SDKs ask again on every call in the last 15 minutes, and the kubelet takes up to two to
 * show a new file. Jitter adds up to 15%, so that what was issued together drifts apart. With the
 * default an hour's session is replaced after 37 to 39.5 minutes.
 */
public record RenewalMargin(Duration least) {
  public static final RenewalMargin DEFAULT = new RenewalMargin(Duration.ofMinutes(20));

  /**
   * By the life that was in fact granted. A short one is replaced halfway, so that none is due at
   * birth.
   */
  Instant renewAt(Instant now, Instant expires, RandomGenerator random) {
    var wanted = Duration.ofMillis((long) (least.toMillis() * random.nextDouble(1.025, 1.15)));
    var margin = Comparators.min(wanted, Duration.between(now, expires).dividedBy(2));
    return expires.minus(margin).truncatedTo(ChronoUnit.SECONDS);
  }
}
