package dev.chandler.operator.shard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShardAssignmentTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  private static final ShardLeaders LEADERS =
      new ShardLeaders(
          Map.of(
              "chandler", NOW.plusSeconds(10),
              "chandler-led", NOW.plusSeconds(10),
              "chandler-between", NOW.minusSeconds(119),
              "chandler-dead", NOW.minusSeconds(121)),
          NOW);

  @ParameterizedTest
  @CsvSource({
    "led, '', led",
    "'', led, ''",
    "led, dead, led",
    "typo, '', ''",
    "typo, led, led",
    "between, led, led",
    "between, between, between",
    "dead, dead, ''",
    "typo, typo, ''"
  })
  void aNamespaceIsNeverLeftWithNoOne(String wanted, String holder, String destination) {
    assertThat(new ShardAssignment(wanted, holder).destination(LEADERS)).isEqualTo(destination);
  }
}
