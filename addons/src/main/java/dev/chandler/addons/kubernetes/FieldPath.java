package dev.chandler.addons.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A field of an object, addressed by a path such as {@code
 * spec/template/spec/containers/web/image}. A list item is addressed by its name or its index. As
 * in a JSON pointer, a slash in a key is written {@code ~1}.
 */
public record FieldPath(String path) {
  public static final FieldPath REPLICAS = new FieldPath("spec/replicas");

  public boolean isSetIn(JsonNode object) {
    return !child(parent(withData(object.deepCopy()), object), last()).isMissingNode();
  }

  /**
   * Returns the field's value in the live object. The result is a missing node if only the field is
   * absent, and empty if the field's parent is absent too.
   */
  public Optional<JsonNode> in(JsonNode live, JsonNode wanted) {
    var parent = parent(live, wanted);
    return parent.isContainerNode()
        ? Optional.of(child(parent, named(parent(wanted, wanted), last())))
        : Optional.empty();
  }

  /**
   * Sets the field, or removes it if the value is a missing node. Returns whether the object
   * changed.
   */
  public boolean set(ObjectNode object, JsonNode value) {
    var parent = parent(withData(object), object);
    // Values are compared as text, because YAML and JSON are parsed into different number types.
    if (child(parent, last()).equals(Comparator.comparing(JsonNode::toString), value)) {
      return false;
    }
    switch (parent) {
      case ObjectNode map when value.isMissingNode() -> map.remove(last());
      case ObjectNode map -> map.set(last(), value);
      case ArrayNode list when value.isMissingNode() -> list.remove(index(list, last()));
      case ArrayNode list when index(list, last()) >= 0 -> list.set(index(list, last()), value);
      default -> {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns the node that contains the field. A list index refers to the wanted object, because
   * others may have inserted items into the live list.
   */
  private JsonNode parent(JsonNode object, JsonNode wanted) {
    var keys = keys();
    var node = object;
    var guide = wanted;
    for (var key : keys.subList(0, keys.size() - 1)) {
      node = child(node, named(guide, key));
      guide = child(guide, key);
    }
    return node;
  }

  private String last() {
    return keys().getLast();
  }

  private List<String> keys() {
    return Splitter.on('/')
        .splitToStream(path.replaceFirst("^stringData\\b", "data"))
        .map(it -> it.replace("~1", "/").replace("~0", "~"))
        .toList();
  }

  private static String named(JsonNode parent, String key) {
    return parent.isArray() ? child(parent, key).path("name").asText(key) : key;
  }

  private static JsonNode child(JsonNode parent, String key) {
    return parent.isArray() ? parent.path(index(parent, key)) : parent.path(key);
  }

  /** Returns the index of the item with this name or index, or -1 if there is none. */
  private static int index(JsonNode list, String key) {
    return IntStream.range(0, list.size())
        .filter(
            i -> list.get(i).path("name").asText().equals(key) || key.equals(Integer.toString(i)))
        .findFirst()
        .orElse(-1);
  }

  /** Moves a Secret's stringData into its data, as the API server does. */
  private static JsonNode withData(ObjectNode object) {
    if (object.path("kind").asText().equals("Secret") && object.has("stringData")) {
      object
          .remove("stringData")
          .forEachEntry(
              (key, text) ->
                  object
                      .withObjectProperty("data")
                      .put(key, Base64.getEncoder().encodeToString(text.asText().getBytes(UTF_8))));
    }
    return object;
  }
}
