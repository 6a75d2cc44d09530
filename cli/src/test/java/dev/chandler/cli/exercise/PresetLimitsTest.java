package dev.chandler.cli.exercise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Preset;
import dev.chandler.core.Json;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PresetLimitsTest {
  private static final Subject QUEUE =
      Subject.all().stream().filter(it -> it.kind().equals("Queue")).findFirst().orElseThrow();

  @Test
  void aFieldThatAPresetForbidsIsLeftOut() {
    var limits = limits("{\"defaults\": {\"fifo\": true}, \"allow\": [\"deadLetter\"]}");

    assertThat(limits.allowed(QUEUE, QUEUE.exercise().spec("a", Set.of())))
        .containsOnlyKeys("forceDestroy", "deadLetter");
    assertThat(limits.allowed(QUEUE, QUEUE.exercise().change())).isEmpty();
    assertThat(limits.obstacle(QUEUE)).isEmpty();
  }

  @Test
  void aFieldThatIsOutsideItsLimitIsLeftOut() {
    var limits = limits("{\"limits\": {\"visibilityTimeoutSeconds\": {\"max\": 40}}}");

    assertThat(limits.allowed(QUEUE, Map.of("visibilityTimeoutSeconds", 40))).hasSize(1);
    assertThat(limits.allowed(QUEUE, Map.of("visibilityTimeoutSeconds", 41))).isEmpty();
  }

  @Test
  void aKindThatCouldNotBeRemovedIsNotMade() {
    assertThat(limits("{\"defaults\": {\"forceDestroy\": false}}").obstacle(QUEUE))
        .contains(
            "its removal needs forceDestroy, which is not in the allow list of Preset queue.std");
  }

  private static PresetLimits limits(String spec) {
    return new PresetLimits(
        Map.of(
            "Queue",
            Json.read(
                "{\"metadata\": {\"name\": \"queue.std\"}, \"spec\": " + spec + "}",
                Preset.class)));
  }
}
