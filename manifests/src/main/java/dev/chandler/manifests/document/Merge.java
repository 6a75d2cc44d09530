package dev.chandler.manifests.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Lays one tree over another. Maps merge deeply; all else is replaced. */
public final class Merge {
  private Merge() {}

  /** A null is a value too, as it is to Helm, where it removes a default. */
  public static JsonNode deep(JsonNode earlier, JsonNode later) {
    if (!(earlier.deepCopy() instanceof ObjectNode merged) || !later.isObject()) {
      return later.deepCopy();
    }
    later.forEachEntry((key, value) -> merged.set(key, deep(merged.path(key), value)));
    return merged;
  }
}
