package dev.chandler.sdk.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.IntStream;

/** Changes a tree in place, and leaves alone whatever the change does not mention. */
public final class Edits {
  private Edits() {}

  /**
   * Merges as a JSON Merge Patch (RFC 7386) does: maps are merged recursively, lists are replaced,
   * and null removes a field.
   */
  public static void merge(ObjectNode target, JsonNode part) {
    for (var field : part.properties()) {
      var key = field.getKey();
      if (field.getValue().isNull()) {
        target.remove(key);
      } else if (field.getValue().isObject()) {
        merge(
            target.get(key) instanceof ObjectNode inner ? inner : target.putObject(key),
            field.getValue());
      } else {
        target.set(key, field.getValue().deepCopy());
      }
    }
  }

  /**
   * Applies to an object's JSON the edits that were made to its typed model.
   *
   * @param before the model before the edit, which lacks the fields that its class does not know
   * @param after the model after the edit
   */
  public static void carry(ObjectNode target, JsonNode before, JsonNode after) {
    before.properties().stream()
        .filter(field -> !after.has(field.getKey()))
        .forEach(field -> target.remove(field.getKey()));
    for (var field : after.properties()) {
      var key = field.getKey();
      if (!field.getValue().equals(before.get(key))) {
        target.set(key, carried(target.path(key), before.path(key), field.getValue()));
      }
    }
  }

  private static JsonNode carried(JsonNode target, JsonNode before, JsonNode after) {
    if (target instanceof ObjectNode object && after.isObject()) {
      carry(object, before, after);
      return object;
    }
    if (target instanceof ArrayNode list && after.isArray() && list.size() == before.size()) {
      var origins = ListAlignment.origins(before, after);
      var result = list.arrayNode();
      for (int at = 0; at < origins.length; at++) {
        int origin = origin(before, after.get(at), origins[at]);
        result.add(
            origin == ListAlignment.NEW
                ? after.get(at)
                : carried(list.get(origin).deepCopy(), before.get(origin), after.get(at)));
      }
      return result;
    }
    return after.equals(before) ? target : after;
  }

  /**
   * Returns the item's index in {@code before}. The alignment misses an item that has moved, so
   * this also searches for it.
   */
  private static int origin(JsonNode before, JsonNode item, int aligned) {
    if (aligned != ListAlignment.NEW && isSame(before.get(aligned), item)) {
      return aligned;
    }
    return IntStream.range(0, before.size())
        .filter(i -> isSame(before.get(i), item))
        .findFirst()
        .orElse(aligned);
  }

  private static boolean isSame(JsonNode one, JsonNode other) {
    return ListAlignment.haveOneName(one, other) || one.equals(other);
  }
}
