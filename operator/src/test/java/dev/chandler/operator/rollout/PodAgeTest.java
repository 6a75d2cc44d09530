package dev.chandler.operator.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.runtime.json.Trees;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodAgeTest {
  private static final Map<String, Instant> CHANGES =
      Map.of("a-cache-env", Instant.parse("2030-01-01T00:00:10.500Z"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a-cache-env | n    | {containerStatuses: [{state: {running: {startedAt: @09}}}]} | true
          a-cache-env | n    | {containerStatuses: [{state: {running: {startedAt: @10}}}]} | true
          a-cache-env | n    | {containerStatuses: [{state: {running: {startedAt: @11}}, lastState: {terminated: {startedAt: @01}}}]} | false
          another     | n    | {containerStatuses: [{state: {running: {startedAt: @09}}}]} | false
          a-cache-env | n    | {initContainerStatuses: [{state: {terminated: {startedAt: @09}}}], containerStatuses: [{state: {running: {startedAt: @11}}}]} | true
          a-cache-env | n    | {containerStatuses: [{state: {waiting: {}}}]} | false
          a-cache-env | n    | {} | true
          a-cache-env | null | {} | false
          """)
  void aPodIsOldIfItCanHaveReadTheSecretBeforeItsChange(
      String secret, String node, String status, boolean isOld) {
    var pod =
        "{metadata: {creationTimestamp: @00}, spec: {nodeName: %s, containers: [{envFrom: [{secretRef: {name: %s}}]}]}, status: %s}"
            .formatted(node, secret, status)
            .replaceAll("@(\\d\\d)", "'2030-01-01T00:00:$1Z'");

    assertThat(OldPods.isOld(Trees.ofYaml(pod), CHANGES)).isEqualTo(isOld);
  }
}
