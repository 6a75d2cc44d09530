package dev.chandler.operator.credentials;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.random.RandomGenerator;

/**
 * How long before their expiry credentials are renewed.
 *
 * <p>Some AWS SDKs reload credentials on every call during their last 15 minutes, and the kubelet
 * takes up to two minutes to update a mounted file. Jitter adds up to 15%, so that credentials
 * issued together are not renewed together. With the default margin, a one-hour session is renewed
 * after 37 to 39.5 minutes.
 */
public record RenewalMargin(Duration least) {
  public static final RenewalMargin DEFAULT = new RenewalMargin(Duration.ofMinutes(20));

  /**
   * Returns when to renew, based on the lifetime that was actually granted. Credentials with a
   * short lifetime are renewed halfway through it, so that they are never due as soon as they are
   * issued.
   */
  Instant renewAt(Instant now, Instant expires, RandomGenerator random) {
    var wanted = Duration.ofMillis((long) (least.toMillis() * random.nextDouble(1.025, 1.15)));
    var margin = Comparators.min(wanted, Duration.between(now, expires).dividedBy(2));
    return expires.minus(margin).truncatedTo(ChronoUnit.SECONDS);
  }
}
