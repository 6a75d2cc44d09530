package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;

/** A test of an object, in two forms that agree: for the API server, and for us. */
sealed interface Filter {
  boolean matches(JsonNode object);

  /**
   * A CEL expression that cannot fail, since a failure would refuse objects that never opted in.
   */
  String expression();

  /** The object has a label or an annotation. */
  record HasKey(String map, String key) implements Filter {
    @Override
    public boolean matches(JsonNode object) {
      return object.path("metadata").path(map).has(key);
    }

    @Override
    public String expression() {
      return "has(object.metadata.%s) && %s in object.metadata.%s"
          .formatted(map, TextNode.valueOf(key), map);
    }
  }
}
