package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.manifests.ObjectKey;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DriftScheduleTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final DriftSchedule schedule = new DriftSchedule(Duration.ofMinutes(10));

  @Test
  void anObjectIsCheckedOnceInEachIntervalWheneverItIsAsked() {
    var key = new ObjectKey("Bucket", "shop", "uploads");
    var first = schedule.nextCheck(key, START);

    assertThat(schedule.nextCheck(key, first.minusMillis(1))).isEqualTo(first);
    assertThat(schedule.nextCheck(key, first)).isEqualTo(first.plus(schedule.interval()));
  }

  @Test
  void checksAreSpreadOverTheInterval() {
    var perMinute =
        IntStream.range(0, 1000)
            .mapToObj(i -> schedule.nextCheck(new ObjectKey("Bucket", "shop", "b" + i), START))
            .collect(
                Collectors.groupingBy(
                    at -> Duration.between(START, at).toMinutes(), Collectors.counting()));

    assertThat(perMinute.values()).hasSize(10).allMatch(count -> count > 60 && count < 140);
  }
}
