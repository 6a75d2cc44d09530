package dev.chandler.operator.environment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.runtime.json.Trees;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerEnvironmentTest {
  private static final Map<Source, Map<String, String>> SOURCES =
      Map.of(
          Source.configMap("a"), Map.of("V", "map", "W", "w", "REF", "$(W)"),
          Source.secret("a"), Map.of("V", "secret"));

  /** The last column is what the container gets as V, or nothing if only a running pod knows. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {configMapRef: {name: a}}, {secretRef: {name: a}}             |                                                                     | secret
          {secretRef: {name: a}}, {configMapRef: {name: a}}             |                                                                     | map
          {secretRef: {name: a}}, {configMapRef: {name: a}, prefix: P_} | {name: V, value: "$(V) $(P_V)"}                                     | secret map
          {configMapRef: {name: a}} | {name: V}                                                                                               | ''
          {configMapRef: {name: a}} | {name: V, value: one}, {name: V, value: "$(V) two"}                                                     | one two
          {configMapRef: {name: a}} | {name: V, value: $(REF)}                                                                                | $(W)
          {configMapRef: {name: a}} | {name: V, value: "$$(W) $$$(W) $W $() $(W $"}                                                           | $(W) $w $W $() $(W $
                                    | {name: V, value: $(LATER)}, {name: LATER, value: x}                                                     | $(LATER)
          {configMapRef: {name: a}} | {name: V, valueFrom: {secretKeyRef: {name: a, key: absent, optional: true}}}                            | map
          {configMapRef: {name: a}} | {name: V, valueFrom: {fieldRef: {fieldPath: status.podIP}}}                                             |
                                    | {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}, {name: V, value: "$(IP):80"}              |
                                    | {name: V, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}                                       | shop
                                    | {name: V, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a.b/c']"}}}                               | d
                                    | {name: V, valueFrom: {fieldRef: {fieldPath: "metadata.labels['absent']"}}}                              | ''
                                    | {name: V, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}                       | 1024
                                    | {name: V, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: "0"}}}                        | 1
                                    | {name: V, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: 1m}}}                         | 250
                                    | {name: V, valueFrom: {resourceFieldRef: {resource: requests.memory}}}                                   | 0
                                    | {name: V, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}                                        |
          """)
  void followsTheKubelet(String envFrom, String env, String value) {
    var environment = environment(envFrom, env);

    assertThat(environment.variables().get("V").exactText()).isEqualTo(Optional.ofNullable(value));
    assertThat(environment.missing()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {configMapRef: {name: b}}                 |                                                            | ConfigMap b
          {configMapRef: {name: b, optional: true}} | {name: V, valueFrom: {secretKeyRef: {name: b, key: k}}}    | Secret b
                                                    | {name: V, valueFrom: {configMapKeyRef: {name: a, key: k}}} | key k of ConfigMap a
          """)
  void namesWhatWouldKeepTheContainerFromStarting(String envFrom, String env, String missing) {
    assertThat(environment(envFrom, env).missing()).containsExactly(missing);
  }

  private static ContainerEnvironment environment(String envFrom, String env) {
    var pod =
        Trees.ofYaml(
            """
            metadata: {namespace: shop, labels: {a.b/c: d}}
            spec:
              containers:
                - {name: app, envFrom: [%s], env: [%s], resources: {limits: {memory: 1Gi}, requests: {cpu: 250m}}}
            """
                .formatted(envFrom == null ? "" : envFrom, env == null ? "" : env));
    return new ContainerEnvironment(
        pod, pod.at("/spec/containers/0"), it -> Content.of(Optional.ofNullable(SOURCES.get(it))));
  }
}
