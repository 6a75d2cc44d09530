package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What the objects of a CustomResourceDefinition lose when it changes. */
record Crd(JsonNode live, Kube kube) {
  private static final String SCHEMA = "/schema/openAPIV3Schema";

  /** The API server keeps these fields whatever the schema says. */
  private static final Set<String> KEPT = Set.of("apiVersion", "kind", "metadata");

  /**
   * Describes what existing objects would lose under the new CRD. Only versions and fields that
   * some object has count, because most chart upgrades change a schema.
   */
  List<String> lostBy(JsonNode after) {
    var served = versions(live).filter(it -> it.path("served").asBoolean()).toList();
    var stored =
        served.stream()
            .max(Comparator.comparing(it -> it.path("storage").asBoolean()))
            .orElse(null);
    if (stored == null) {
      return List.of();
    }
    var dropped = served.stream().filter(it -> successor(it, after).isEmpty()).toList();
    var schema =
        successor(stored, after)
            .map(it -> it.at(SCHEMA))
            .filter(it -> !it.equals(stored.at(SCHEMA)));
    if (dropped.isEmpty() && schema.isEmpty()) {
      return List.of();
    }
    var name = ObjectId.of(live);
    var lost = new TreeSet<String>();
    kube.forEach(
        live.at("/spec/group").asText() + "/" + stored.path("name").asText(),
        live.at("/spec/names/kind").asText(),
        "",
        object -> {
          dropped.forEach(it -> lost.add("version " + it.path("name").asText() + " of " + name));
          schema.stream()
              .flatMap(it -> pruned(it, object).stream())
              .forEach(it -> lost.add("the field " + it + " from the objects of " + name));
        });
    return List.copyOf(lost);
  }

  /**
   * Returns the fields of an object that a schema would prune. Status fields do not count, because
   * the controller writes them again.
   */
  static Set<String> pruned(JsonNode schema, JsonNode object) {
    var paths = new TreeSet<String>();
    collect(schema, object, "", paths);
    paths.removeIf(it -> it.equals("status") || it.startsWith("status."));
    return paths;
  }

  private static void collect(JsonNode schema, JsonNode value, String path, Set<String> paths) {
    if (value.isArray() && schema.has("items")) {
      value.forEach(it -> collect(schema.get("items"), it, path + "[]", paths));
    }
    var isResource = path.isEmpty() || schema.path("x-kubernetes-embedded-resource").asBoolean();
    var others = schema.path("additionalProperties");
    for (var field : value.properties()) {
      var key = field.getKey();
      if (isResource && KEPT.contains(key)) {
        continue;
      }
      if (schema.path("properties").has(key)) {
        collect(
            schema.get("properties").get(key), field.getValue(), Problem.child(path, key), paths);
      } else if (others.isObject()) {
        collect(others, field.getValue(), Problem.child(path, "*"), paths);
      } else if (!others.asBoolean()
          && !schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
        paths.add(Problem.child(path, key));
      }
    }
  }

  private static Optional<JsonNode> successor(JsonNode version, JsonNode after) {
    return versions(after)
        .filter(it -> it.path("name").equals(version.path("name")) && it.path("served").asBoolean())
        .findFirst();
  }

  private static Stream<JsonNode> versions(JsonNode crd) {
    return crd.at("/spec/versions").valueStream();
  }
}
