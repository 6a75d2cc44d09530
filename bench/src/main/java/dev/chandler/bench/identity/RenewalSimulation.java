package dev.chandler.bench.identity;

import com.google.common.base.Verify;
import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.credentials.CredentialsHolder;
import dev.chandler.operator.credentials.IssuedCredentials;
import dev.chandler.operator.credentials.RenewalMargin;
import dev.chandler.operator.credentials.Renewals;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the operator's real renewal scheduler for one day on a simulated clock. STS and the Secrets
 * are simulated in memory.
 */
final class RenewalSimulation {
  private static final int IDENTITIES = 10_000;

  /**
   * STS's rate limit: a sixth of AWS's default, so that start-up and recovery are both throttled.
   */
  private static final int CALLS_A_SECOND = 100;

  private static final double THROTTLED_ANYWAY = 0.02;
  private static final Instant START = Instant.EPOCH;

  /**
   * When STS is down. This is the worst time: all identities start together, so all are due for
   * renewal during the outage.
   */
  private static final Range<Instant> OUTAGE =
      Range.closedOpen(START.plus(Duration.ofMinutes(37)), START.plus(Duration.ofMinutes(47)));

  private final Random random = new Random(1);
  private Instant now = START;
  private int allowance;
  private long throttled;
  private long unanswered;
  private long lapses;
  private Instant recovered = OUTAGE.upperEndpoint();
  private Duration leastLeft = Duration.ofDays(1);
  private Duration leastLeftInOutage = Duration.ofDays(1);

  private RenewalSimulation() {}

  static void run() {
    new RenewalSimulation().day();
  }

  private void day() {
    var renewals =
        new Renewals(RenewalMargin.DEFAULT, () -> now, random, new SimpleMeterRegistry());
    var identities = Stream.generate(Simulated::new).limit(IDENTITIES).toList();
    allowance = CALLS_A_SECOND;
    for (int i = 0; i < IDENTITIES; i++) {
      try {
        renewals.keep(new ObjectKey("Identity", "team-" + i % 100, "app-" + i), identities.get(i));
      } catch (Failure throttledAtFirst) {
        // The scheduler retries this identity later.
      }
    }
    while (now.isBefore(START.plus(Duration.ofDays(1)))) {
      now = now.plusSeconds(1);
      allowance = CALLS_A_SECOND;
      renewals.renewDue(Runnable::run);
    }
    lapses +=
        identities.stream()
            .filter(it -> it.lease == null || !it.lease.grant().expires().isAfter(now))
            .count();
    var calls = identities.stream().mapToInt(it -> it.issued).summaryStatistics();
    System.out.printf(
        """
        %nSimulated: %,d identities, 24 h, one-hour sessions, STS limited to %d calls a second, a 10-minute outage
          lapses: %d
          successful calls by one identity: %d to %d
          least time left at a renewal: %s; for those that fell due in the outage: %s
          all renewed again %d s after the outage
          calls throttled: %,d; failed in the outage: %,d
        """,
        IDENTITIES,
        CALLS_A_SECOND,
        lapses,
        calls.getMin(),
        calls.getMax(),
        minutes(leastLeft),
        minutes(leastLeftInOutage),
        Duration.between(OUTAGE.upperEndpoint(), recovered).toSeconds(),
        throttled,
        unanswered);
    Verify.verify(
        lapses == 0 && calls.getMax() <= 40 && leastLeft.toMinutes() >= 20,
        "Renewal has missed its targets");
  }

  private static String minutes(Duration time) {
    return "%.1f min".formatted(time.toSeconds() / 60.0);
  }

  private final class Simulated implements CredentialsHolder {
    private @Nullable IssuedCredentials lease;
    private int issued;

    @Override
    public Outputs terms() {
      return Outputs.NONE;
    }

    @Override
    public Optional<IssuedCredentials> held() {
      return Optional.ofNullable(lease);
    }

    @Override
    public TemporaryCredentials issue() {
      if (OUTAGE.contains(now)) {
        unanswered++;
        throw Failure.temporary("ServiceUnavailable");
      }
      if (allowance-- <= 0 || random.nextDouble() < THROTTLED_ANYWAY) {
        throttled++;
        throw Failure.temporary("Throttling");
      }
      issued++;
      return new TemporaryCredentials(Map.of(), now.plus(Duration.ofHours(1)));
    }

    @Override
    public void store(IssuedCredentials next) {
      if (lease != null && !lease.equals(next)) {
        var left = Duration.between(now, lease.grant().expires());
        lapses += left.isPositive() ? 0 : 1;
        if (OUTAGE.contains(lease.renewAt())) {
          leastLeftInOutage = Comparators.min(leastLeftInOutage, left);
          recovered = now;
        } else {
          leastLeft = Comparators.min(leastLeft, left);
        }
      }
      lease = next;
    }

    @Override
    public void troubled(String why) {}
  }
}
