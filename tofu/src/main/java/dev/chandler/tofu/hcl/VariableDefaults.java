package dev.chandler.tofu.hcl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Fills in what OpenTofu would for a variable: its default, and those of its type's optional
 * members.
 *
 * @param variable the attributes of the variable's block
 * @param unknown is given the path of each default that is no {@linkplain Constants constant}
 */
public record VariableDefaults(Map<String, Attribute> variable, Consumer<String> unknown) {
  private static final Constants CONSTANTS = new Constants((_, _) -> Optional.empty());

  /**
   * The value that the module sees.
   *
   * @param given a missing node if the module is given none
   * @param path what to call the variable, as the start of the paths of its members
   */
  public JsonNode completed(JsonNode given, String path) {
    var written = variable.get("default");
    var type = variable.get("type");
    var value = given.isMissingNode() && written != null ? valueOf(written, path) : given;
    return type == null ? value : completed(value, type, path);
  }

  private JsonNode completed(JsonNode value, Attribute type, String path) {
    var arguments = type.arguments();
    if (arguments.isEmpty()) {
      return value;
    }
    var inner = arguments.getFirst();
    if (type.tokens().getFirst().text().equals("optional")) {
      var isSet = !value.isMissingNode() && !value.isNull();
      return completed(
          isSet || arguments.size() == 1 ? value : valueOf(arguments.get(1), path), inner, path);
    }
    if (value.isArray()) {
      var ofTuple = inner.items().orElse(List.of());
      var items = JsonNodeFactory.instance.arrayNode();
      for (int i = 0; i < value.size(); i++) {
        items.add(completed(value.get(i), i < ofTuple.size() ? ofTuple.get(i) : inner, path));
      }
      return items;
    }
    return value instanceof ObjectNode object ? withMembers(object, inner, path) : value;
  }

  /** The inner type is a map's element type, or the braces that list an object's members. */
  private JsonNode withMembers(ObjectNode value, Attribute inner, String path) {
    var result = value.deepCopy();
    inner
        .members()
        .<Map<String, Attribute>>map(it -> it)
        .orElseGet(() -> Maps.toMap(value.fieldNames(), _ -> inner))
        .forEach(
            (key, type) -> {
              var member = completed(value.path(key), type, path + "." + key);
              if (!member.isMissingNode()) {
                result.set(key, member);
              }
            });
    return result;
  }

  private JsonNode valueOf(Attribute expression, String path) {
    var value = CONSTANTS.valueOf(expression);
    if (value.isEmpty()) {
      unknown.accept(path);
    }
    return value.orElse(MissingNode.getInstance());
  }
}
