package dev.chandler.importers.estate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;

/**
 * Picks from a resource's attributes those that a kind's overrides allow.
 *
 * @param defaults the values that need not be stated, by the argument's path
 */
record OverrideValues(Map<String, ?> defaults) {

  ObjectNode of(JsonNode attributes, JsonNode schema) {
    return block("", attributes, schema);
  }

  private ObjectNode block(String path, JsonNode attributes, JsonNode schema) {
    var block = JsonNodeFactory.instance.objectNode();
    schema
        .path("properties")
        .forEachEntry(
            (key, type) ->
                value(path + key, attributes.path(key), type).ifPresent(it -> block.set(key, it)));
    return block;
  }

  private Optional<? extends JsonNode> value(String path, JsonNode found, JsonNode schema) {
    return switch (schema.path("type").asText()) {
      case "object" ->
          Optional.of(block(path + ".", found.isArray() ? found.path(0) : found, schema))
              .filter(it -> !it.isEmpty());
      case "array" -> {
        var list = JsonNodeFactory.instance.arrayNode();
        found.forEach(item -> value(path + "[]", item, schema.path("items")).ifPresent(list::add));
        yield Optional.of(list).filter(it -> !it.isEmpty());
      }
      default ->
          Optional.of(found)
              .filter(it -> !it.asText("").isEmpty())
              .filter(it -> !it.asText().equals(String.valueOf(defaults.get(path))));
    };
  }
}
