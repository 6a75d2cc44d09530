package dev.chandler.e2e.wiring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.rollout.Workload;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfigMapTest {
  private static final String WORKLOAD =
      "{apiVersion: apps/v1, kind: %1$s, metadata: {name: %2$s}, spec: {selector: {matchLabels: {app: %2$s}}, template: {metadata: {labels: {app: %2$s}, annotations: {chandler.dev/uses: %3$s}}, spec: {containers: [{name: app, image: app, envFrom: [{configMapRef: {name: conf}}]}]}}}}";

  @Test
  void aConfigMapHoldsAndRollsOnlyTheWorkloadsThatListIt(Team team) {
    team.createSecret("conf", Map.of("k", "v"));
    team.apply(WORKLOAD.formatted("Deployment", "unlisted", "secret/conf"));
    for (var type : Workload.TYPES) {
      var name = HasMetadata.getSingular(type);
      team.apply(WORKLOAD.formatted(HasMetadata.getKind(type), name, "configmap/conf"));
    }
    eventually()
        .until(
            () ->
                team.events("statefulset-0").toString().contains("ConfigMap conf does not exist"));

    team.applyConfigMap("conf", Map.of("log.level", "info", "big", "x".repeat(200_000)));
    team.awaitRunning("statefulset-0");
    assertThat(team.secret("conf-configmap-env")).isEqualTo(Map.of("LOG_LEVEL", "info"));
    eventually()
        .until(
            () ->
                annotations(team, "", Workload.STARTED_WITH).stream()
                    .allMatch(it -> it.startsWith("configmap/conf=")));
    assertThat(annotations(team, "/spec/template", Annotations.CHECKSUM)).containsOnly("");

    team.applyConfigMap("conf", Map.of("log.level", "debug"));
    eventually()
        .until(() -> !annotations(team, "/spec/template", Annotations.CHECKSUM).contains(""));
    assertThat(team.secret("conf-configmap-env")).isEqualTo(Map.of("LOG_LEVEL", "debug"));
    assertThat(team.checksum("unlisted")).isNull();
  }

  /** One annotation of each kind of workload, at this path in it. */
  private static List<String> annotations(Team team, String path, String key) {
    return Workload.TYPES.stream()
        .map(
            type ->
                Trees.of(
                        team.rig()
                            .kube()
                            .resources(type)
                            .inNamespace(team.namespace())
                            .withName(HasMetadata.getSingular(type))
                            .require())
                    .at(path + "/metadata/annotations")
                    .path(key)
                    .asText())
        .toList();
  }
}
