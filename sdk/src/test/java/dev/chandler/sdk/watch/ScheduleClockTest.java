package dev.chandler.sdk.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.sdk.Schedule;
import dev.chandler.sdk.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScheduleClockTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private Map<String, String> stored = Map.of();

  @Test
  void itFirstRunsAfterOneIntervalAndEndsWithItsCount() {
    assertThat(runs(Optional.empty(), 3, IntStream.range(0, 100))).containsExactly(10, 20, 30);
    assertThat(stored).isEqualTo(Map.of("k", "3 2030-01-01T00:00:30Z"));
  }

  @Test
  void missedRunsAreMadeUpForByOneAndShiftNoLaterOne() {
    assertThat(runs(Optional.empty(), 99, IntStream.of(0, 47, 48, 49, 50, 51)))
        .containsExactly(47, 50);
  }

  @Test
  void aStartTimeSetsThePhase() {
    assertThat(runs(Optional.of(START.plusSeconds(3)), 99, IntStream.range(0, 25)))
        .containsExactly(3, 13, 23);
  }

  /** Each second is asked twice, by a new replica that has read nothing yet. */
  private List<Integer> runs(Optional<Instant> start, long times, IntStream seconds) {
    var schedule = new Schedule("s", Duration.ofSeconds(10), start, times, () -> {});
    var records =
        new Store.Backend() {
          @Override
          public Map<String, String> read() {
            return Map.of();
          }

          @Override
          public Map<String, String> update(UnaryOperator<Map<String, String>> change) {
            stored = change.apply(stored);
            return stored;
          }
        };
    return seconds
        .flatMap(it -> IntStream.of(it, it))
        .filter(it -> new ScheduleClock(records).claim("k", schedule, START.plusSeconds(it)))
        .boxed()
        .toList();
  }
}
