package dev.chandler.manifests.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Problem;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds blanks in the selectors of one of Chandler's objects. An empty selector admits every
 * namespace, so a commented-out line or a template's unset variable must not produce one by
 * accident.
 */
final class BlankSelectors {
  private final List<Problem> problems = new ArrayList<>();

  private BlankSelectors() {}

  /**
   * Finds the blank selectors in a value. The schema distinguishes a selector from any other map.
   */
  static List<Problem> problems(JsonNode value, JsonNode schema) {
    var selectors = new BlankSelectors();
    selectors.search(value, schema, "");
    return selectors.problems;
  }

  private void search(JsonNode value, JsonNode schema, String path) {
    if (schema.path("properties").has("matchLabels")) {
      check(value, path);
    } else if (value.isArray() && schema.has("items")) {
      for (int i = 0; i < value.size(); i++) {
        search(value.get(i), schema.get("items"), Problem.item(path, i));
      }
    } else if (!schema.isEmpty()) {
      value.forEachEntry(
          (key, child) ->
              search(
                  child,
                  schema.has("additionalProperties")
                      ? schema.get("additionalProperties")
                      : schema.path("properties").path(key),
                  Problem.child(path, key)));
    }
  }

  private void check(JsonNode selector, String path) {
    if (selector.isNull()) {
      problems.add(
          new Problem(path, "is blank; select some namespaces, leave it out, or write {} for all"));
    }
    for (var part : List.of("matchLabels", "matchExpressions")) {
      if (selector.has(part) && isBlank(selector.get(part))) {
        problems.add(
            new Problem(
                Problem.child(path, part),
                "is empty, and so would match every namespace; fill it in or remove it. For all namespaces, write {} as the whole selector"));
      }
    }
    var expressions = selector.path("matchExpressions");
    for (int i = 0; i < expressions.size(); i++) {
      var expression = expressions.path(i);
      if (expression.path("operator").asText().matches("In|NotIn")
          && isBlank(expression.path("values"))) {
        problems.add(
            new Problem(
                Problem.item(path + ".matchExpressions", i) + ".values",
                "is empty; In and NotIn need at least one value"));
      }
    }
  }

  private static boolean isBlank(JsonNode value) {
    return value.isNull() || value.isMissingNode() || (value.isContainerNode() && value.isEmpty());
  }
}
