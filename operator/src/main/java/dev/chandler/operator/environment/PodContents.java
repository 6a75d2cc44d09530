package dev.chandler.operator.environment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.manifests.names.FieldPattern;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The containers of a pod or a pod template, and the Secrets that its spec names. */
public record PodContents(JsonNode pod) {
  private static final List<FieldPattern> SECRET_FIELDS =
      Stream.of(
              "spec.containers.[].envFrom.[].secretRef.name",
              "spec.containers.[].env.[].valueFrom.secretKeyRef.name",
              "spec.initContainers.[].envFrom.[].secretRef.name",
              "spec.initContainers.[].env.[].valueFrom.secretKeyRef.name",
              "spec.volumes.[].secret.secretName",
              "spec.volumes.[].projected.sources.[].secret.name")
          .map(FieldPattern::new)
          .toList();

  /** Returns the containers, init containers first. */
  public List<ObjectNode> containers() {
    return Stream.of("initContainers", "containers")
        .flatMap(list -> pod.path("spec").path(list).valueStream())
        .filter(ObjectNode.class::isInstance)
        .map(ObjectNode.class::cast)
        .toList();
  }

  /** Returns the name of each Secret, by the field that has it. */
  public Map<String, String> secrets() {
    var secrets = new LinkedHashMap<String, String>();
    SECRET_FIELDS.forEach(it -> secrets.putAll(it.find(pod)));
    secrets.values().removeIf(String::isEmpty);
    return secrets;
  }
}
