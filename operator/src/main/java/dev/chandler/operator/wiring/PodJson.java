package dev.chandler.operator.wiring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.operator.environment.PodContents;
import dev.chandler.operator.environment.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Helpers that edit a pod's JSON. Every edit is idempotent, and all but {@link #set} only add. */
final class PodJson {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private PodJson() {}

  /**
   * Returns the containers that the pod's creator sent, without any that a webhook has injected
   * before or after Chandler's. They are found in managedFields, which the API server fills in
   * before it calls the first webhook. A pod template has no managedFields, so all its containers
   * are returned.
   */
  static List<ObjectNode> ownContainers(JsonNode pod) {
    var sent = new HashSet<String>();
    for (var entry : pod.at("/metadata/managedFields")) {
      for (var list : List.of("f:initContainers", "f:containers")) {
        entry.at("/fieldsV1/f:spec").path(list).fieldNames().forEachRemaining(sent::add);
      }
    }
    return new PodContents(pod)
        .containers().stream()
            .filter(it -> sent.isEmpty() || sent.contains("k:{\"name\":" + it.path("name") + "}"))
            .toList();
  }

  static List<String> names(List<ObjectNode> containers) {
    return containers.stream().map(it -> it.path("name").asText()).toList();
  }

  /**
   * Adds an {@code envFrom} source ahead of the container's own sources, so that those take
   * precedence. The prefix may be empty.
   */
  static void addVariablesFrom(ObjectNode container, String secret, String prefix) {
    var source = JSON.objectNode();
    if (!prefix.isEmpty()) {
      source.put("prefix", prefix);
    }
    source.putObject("secretRef").put("name", secret);
    prepend(container, "envFrom", source);
  }

  static ObjectNode variableFrom(String name, Source source, String key) {
    var entry = JSON.objectNode().put("name", name);
    entry
        .putObject("valueFrom")
        .putObject(source.isConfigMap() ? "configMapKeyRef" : "secretKeyRef")
        .put("name", source.name())
        .put("key", key);
    return entry;
  }

  /**
   * Sets a variable. The container's own entries of that name are replaced where they stand, so
   * that each later entry which refers to the variable gets the new value.
   */
  static void set(ObjectNode container, ObjectNode variable) {
    setUnlessSet(container, variable);
    var entries = container.withArrayProperty("env");
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).path("name").equals(variable.path("name"))) {
        entries.set(i, variable.deepCopy());
      }
    }
  }

  static void setUnlessSet(ObjectNode container, ObjectNode variable) {
    if (find(container, "env", "name", variable.path("name").asText()).isEmpty()) {
      prepend(container, "env", variable);
    }
  }

  private static void prepend(ObjectNode parent, String list, ObjectNode item) {
    if (parent.path(list).valueStream().noneMatch(item::equals)) {
      parent.withArrayProperty(list).insert(0, item);
    }
  }

  /** Adds an item, unless the list has one with the same value in this field. */
  static void append(ObjectNode parent, String list, String field, ObjectNode item) {
    if (find(parent, list, field, item.path(field).asText()).isEmpty()) {
      parent.withArrayProperty(list).add(item);
    }
  }

  static Optional<JsonNode> find(ObjectNode parent, String list, String field, String value) {
    for (var each : parent.path(list)) {
      if (each.path(field).asText().equals(value)) {
        return Optional.of(each);
      }
    }
    return Optional.empty();
  }
}
