package dev.chandler.sdk.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.runtime.json.Trees;

/**
 * The JSON Patch (RFC 6902) between two trees. Unlike a general diff it follows a list's items by
 * name, so adding one container and editing another does not rewrite both.
 */
public final class Patch {
  private final ArrayNode operations = Trees.JSON.createArrayNode();
  private final StringBuilder path = new StringBuilder();

  private Patch() {}

  /**
   * Returns a patch that uses only {@code add}, {@code remove} and {@code replace}. The patch is
   * empty if the trees are equal.
   */
  public static ArrayNode between(JsonNode before, JsonNode after) {
    var patch = new Patch();
    patch.compare(before, after);
    return patch.operations;
  }

  private void compare(JsonNode before, JsonNode after) {
    if (before.isObject() && after.isObject()) {
      compareObjects(before, after);
    } else if (before.isArray() && after.isArray()) {
      compareLists(before, after);
    } else if (!before.equals(after) && !areOneNumber(before, after)) {
      operation("replace", "").set("value", after);
    }
  }

  private void compareObjects(JsonNode before, JsonNode after) {
    for (var field : before.properties()) {
      var now = after.get(field.getKey());
      if (now == null) {
        operation("remove", step(field.getKey()));
      } else if (!now.equals(field.getValue())) {
        descend(step(field.getKey()), field.getValue(), now);
      }
    }
    for (var field : after.properties()) {
      if (!before.has(field.getKey())) {
        operation("add", step(field.getKey())).set("value", field.getValue());
      }
    }
  }

  private void compareLists(JsonNode before, JsonNode after) {
    var origins = ListAlignment.origins(before, after);
    int next = 0;
    for (int at = 0; at < origins.length; at++) {
      if (origins[at] == ListAlignment.NEW) {
        operation("add", "/" + at).set("value", after.get(at));
        continue;
      }
      for (; next < origins[at]; next++) {
        operation("remove", "/" + at);
      }
      if (!before.get(next).equals(after.get(at))) {
        descend("/" + at, before.get(next), after.get(at));
      }
      next++;
    }
    for (; next < before.size(); next++) {
      operation("remove", "/" + origins.length);
    }
  }

  private void descend(String step, JsonNode before, JsonNode after) {
    int length = path.length();
    path.append(step);
    compare(before, after);
    path.setLength(length);
  }

  private ObjectNode operation(String name, String step) {
    return operations.addObject().put("op", name).put("path", path + step);
  }

  private static String step(String key) {
    return "/" + key.replace("~", "~0").replace("/", "~1");
  }

  private static boolean areOneNumber(JsonNode one, JsonNode other) {
    return one.isNumber()
        && other.isNumber()
        && one.decimalValue().compareTo(other.decimalValue()) == 0;
  }
}
