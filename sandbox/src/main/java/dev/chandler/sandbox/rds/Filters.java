package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The filters of a Describe call. */
final class Filters {
  private Filters() {}

  /**
   * Returns the items that match every filter.
   *
   * @param known for each filter's name, a function that gives the values that match an item
   */
  static <T> List<T> apply(
      JsonNode input, List<T> items, Map<String, Function<T, List<String>>> known) {
    var kept = new ArrayList<>(items);
    for (var filter : input.path("Filters")) {
      var name = filter.path("Name").asText();
      var values = known.get(name);
      if (values == null) {
        throw Refusals.invalid("Unrecognized filter name: " + name);
      }
      kept.removeIf(
          item -> Collections.disjoint(values.apply(item), Trees.strings(filter.path("Values"))));
    }
    return kept;
  }
}
