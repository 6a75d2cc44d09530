package dev.chandler.manifests.names;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.core.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A path to fields of text, such as {@code spec.access.[].bucket}. In it, {@code []} stands for
 * each item of a list, and {@code *} for each value of a map.
 */
public record FieldPattern(String text) {
  private static final String ITEMS = "[]";
  private static final String VALUES = "*";

  /** The text of each field that matches, by a path such as {@code spec.access[0].bucket}. */
  public Map<String, String> find(JsonNode object) {
    var found = new LinkedHashMap<String, String>();
    find(object, "", steps(), found);
    return found;
  }

  private static void find(
      JsonNode node, String field, List<String> steps, Map<String, String> found) {
    if (steps.isEmpty()) {
      if (node.isTextual()) {
        found.put(field, node.asText());
      }
      return;
    }
    var rest = steps.subList(1, steps.size());
    switch (steps.getFirst()) {
      case ITEMS -> {
        for (int i = 0; i < node.size(); i++) {
          find(node.path(i), Problem.item(field, i), rest, found);
        }
      }
      case VALUES ->
          node.forEachEntry((key, value) -> find(value, Problem.child(field, key), rest, found));
      case String key -> find(node.path(key), Problem.child(field, key), rest, found);
    }
  }

  boolean isTextIn(JsonNode schema) {
    var at = schema;
    for (var step : steps()) {
      at =
          switch (step) {
            case ITEMS -> at.path("items");
            case VALUES -> at.path("additionalProperties");
            default -> at.path("properties").path(step);
          };
    }
    return at.path("type").asText().equals("string");
  }

  boolean entersAMap() {
    return steps().contains(VALUES);
  }

  /** The path as kustomize writes it, which passes through lists by itself. */
  String forKustomize() {
    return steps().stream().filter(it -> !it.equals(ITEMS)).collect(joining("/"));
  }

  private List<String> steps() {
    return Splitter.on('.').splitToList(text);
  }
}
