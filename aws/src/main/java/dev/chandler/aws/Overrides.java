package dev.chandler.aws;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.SchemaCheck;
import dev.chandler.tofu.Block;
import java.util.List;
import java.util.Map;

/**
 * The arguments of a kind's main resource that a team may set directly.
 *
 * <p>They are listed, and all others refused: a new release of the provider could otherwise open a
 * way round what the Account forces, and {@code provisioner} among them would run a command.
 *
 * @param schema the arguments' names and types, as JSON Schema
 */
public record Overrides(String resourceType, String schema) {
  /**
   * From lines of a type and the arguments that have it. A dot leads into a block, and [] marks a
   * list.
   */
  public static Overrides of(String resourceType, String lines) {
    var root = JsonNodeFactory.instance.objectNode();
    lines
        .lines()
        .map(Splitter.onPattern(":? ")::splitToList)
        .forEach(
            words ->
                words.stream()
                    .skip(1)
                    .forEach(path -> declare(root, path).put("type", words.getFirst())));
    return new Overrides(resourceType, root.toString());
  }

  private static ObjectNode declare(ObjectNode root, String path) {
    var node = root;
    for (var step : Splitter.on('.').split(path)) {
      node =
          node.put("type", "object")
              .withObjectProperty("properties")
              .withObjectProperty(step.replace("[]", ""));
      node = step.endsWith("[]") ? node.put("type", "array").withObjectProperty("items") : node;
    }
    return node;
  }

  public List<Problem> problems(CloudSpec spec) {
    if (spec.overrides() == null) {
      return List.of();
    }
    return SchemaCheck.problems(spec.overrides(), Json.read(schema), "spec.overrides").stream()
        .map(
            it ->
                new Problem(
                    it.field(),
                    it.message()
                        .replace(
                            "unknown field",
                            "is not an argument of " + resourceType + " that may be overridden")))
        .toList();
  }

  /** The arguments, with those of a spec that has no problems. */
  public Block addTo(Block arguments, CloudSpec spec) {
    return spec.overrides() == null ? arguments : arguments.plus((Block) value(spec.overrides()));
  }

  /**
   * The same, where the provider takes an absent argument to mean "leave it as it is".
   *
   * @param defaults AWS's value for each such argument, by its path; it is set once an override of
   *     it has left the spec
   */
  public Block addTo(
      Block arguments, CloudSpec spec, Placement place, Map<String, Object> defaults) {
    var resets = Block.EMPTY;
    for (var each : defaults.entrySet()) {
      if (place.history().dropped().contains("overrides." + each.getKey())) {
        var value = each.getValue();
        for (var name : Splitter.on('.').splitToList(each.getKey()).reversed()) {
          value = Block.of(name, value);
        }
        resets = resets.plus((Block) value);
      }
    }
    return addTo(resets.plus(arguments), spec);
  }

  /** A number that a spec may have overridden. */
  public static int number(CloudSpec spec, String argument, int otherwise) {
    return spec.overrides() == null ? otherwise : spec.overrides().path(argument).asInt(otherwise);
  }

  private static Object value(JsonNode node) {
    if (node.isArray()) {
      return node.valueStream().map(Overrides::value).toList();
    }
    return node.isObject()
        ? new Block(
            node.propertyStream()
                .filter(it -> !it.getValue().isNull())
                .collect(toMap(Map.Entry::getKey, it -> value(it.getValue()))))
        : Json.convert(node, Object.class);
  }
}
