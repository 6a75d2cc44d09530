package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.chandler.aws.Overrides;
import dev.chandler.core.Json;
import java.util.Optional;

/**
 * The types of some of a resource's arguments. The tree has only text, and a state has numbers and
 * flags, and each nested block as a list.
 */
record Arguments(JsonNode schema) {

  /** Takes lines as {@link Overrides#of} does, with the further type {@code map}. */
  static Arguments of(String lines) {
    return of(Overrides.of("", lines));
  }

  static Arguments of(Overrides overrides) {
    return new Arguments(Json.read(overrides.schema()));
  }

  /** Returns those of the arguments that a block sets. Its other fields stay unread. */
  ObjectNode in(Field block) {
    return block(block, schema);
  }

  private static ObjectNode block(Field block, JsonNode schema) {
    var result = JsonNodeFactory.instance.objectNode();
    schema
        .path("properties")
        .forEachEntry(
            (key, type) -> typed(block.get(key), type).ifPresent(it -> result.set(key, it)));
    return result;
  }

  private static Optional<? extends JsonNode> typed(Field field, JsonNode schema) {
    if (!field.isPresent()) {
      return Optional.empty();
    }
    var list = JsonNodeFactory.instance.arrayNode();
    return switch (schema.path("type").asText()) {
      case "integer" -> field.number().map(IntNode::valueOf);
      case "boolean" -> field.flag().map(BooleanNode::valueOf);
      case "map" -> Optional.of(Json.convert(field.textsByKey(), JsonNode.class));
      case "object" -> Optional.of(list.add(block(field, schema)));
      case "array" -> {
        var type = schema.path("items");
        for (var item : field.items()) {
          typed(item, type).ifPresent(it -> list.add(it.isArray() ? it.get(0) : it));
        }
        yield Optional.of(list);
      }
      default -> field.text().map(TextNode::valueOf);
    };
  }

  /**
   * Returns a list of such blocks, unless one has a further field. That field may narrow what its
   * block does, so a list without it would describe something else.
   */
  Optional<ArrayNode> allIn(Field blocks) {
    var list = JsonNodeFactory.instance.arrayNode();
    blocks.items().forEach(it -> list.add(in(it)));
    var unknown = blocks.unread();
    unknown.forEach(
        it -> it.omit("is not known here, so the whole list that has it stays in AWS as it is"));
    return Optional.of(list).filter(_ -> unknown.isEmpty());
  }
}
