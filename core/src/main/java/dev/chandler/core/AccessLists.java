package dev.chandler.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;

/** Compares two versions of a list that grants access. */
public final class AccessLists {
  private AccessLists() {}

  /**
   * Whether the later list takes access away: it lacks an entry of the earlier list, or has a new
   * Deny entry.
   */
  public static boolean withdraws(JsonNode earlier, JsonNode later) {
    var was = earlier.valueStream().toList();
    var will = later.valueStream().toList();
    return !will.containsAll(was)
        || will.stream()
            .anyMatch(it -> !was.contains(it) && it.path("effect").asText().equals("Deny"));
  }

  /**
   * A copy of the earlier spec in which each of these fields has the later spec's value, if that
   * value takes access away.
   */
  public static ObjectNode narrowed(JsonNode earlier, JsonNode later, Set<String> fields) {
    var spec =
        earlier.isObject() ? earlier.<ObjectNode>deepCopy() : JsonNodeFactory.instance.objectNode();
    for (var field : fields) {
      if (withdraws(earlier.path(field), later.path(field))) {
        spec.set(field, later.has(field) ? later.get(field) : spec.arrayNode());
      }
    }
    return spec;
  }
}
