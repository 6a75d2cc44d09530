package dev.chandler.manifests.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Merges one JSON tree over another. Maps merge deeply; all other values are replaced. */
public final class Merge {
  private Merge() {}

  /**
   * Merges the later tree over the earlier. A null is kept as a value, because in Helm it removes a
   * default.
   */
  public static JsonNode deep(JsonNode earlier, JsonNode later) {
    if (!(earlier.deepCopy() instanceof ObjectNode merged) || !later.isObject()) {
      return later.deepCopy();
    }
    later.forEachEntry((key, value) -> merged.set(key, deep(merged.path(key), value)));
    return merged;
  }
}
