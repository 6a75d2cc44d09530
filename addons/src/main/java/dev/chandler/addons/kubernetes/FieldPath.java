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
 * A field of an object, by a path such as {@code spec/template/spec/containers/web/image}. An item
 * of a list goes by its name or its index. As in a JSON pointer, a slash in a key is {@code ~1}.
 */
public record FieldPath(String path) {
  public static final FieldPath REPLICAS = new FieldPath("spec/replicas");

  public boolean isSetIn(JsonNode object) {
    return !child(parent(withData(object.deepCopy()), object), last()).isMissingNode();
  }

  /**
   * Its value in the live form of a wanted object: a missing node if only the field is absent, and
   * empty if so is what should have it.
   */
  public Optional<JsonNode> in(JsonNode live, JsonNode wanted) {
    var parent = parent(live, wanted);
    return parent.isContainerNode()
        ? Optional.of(child(parent, named(parent(wanted, wanted), last())))
        : Optional.empty();
  }

  /** Sets it, or with a missing node removes it. Returns whether that changed it. */
  public boolean set(ObjectNode object, JsonNode value) {
    var parent = parent(withData(object), object);
    // By their text, since YAML and JSON are read into different types of number.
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

  /** An index is that of the wanted object, since others may have put items before it. */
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

  /** -1 if there is no such item. */
  private static int index(JsonNode list, String key) {
    return IntStream.range(0, list.size())
        .filter(
            i -> list.get(i).path("name").asText().equals(key) || key.equals(Integer.toString(i)))
        .findFirst()
        .orElse(-1);
  }

  /** Moves a Secret's stringData to where the API server keeps it. */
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
