package dev.chandler.aws;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Json;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.SchemaCheck;
import dev.chandler.tofu.Block;
import java.util.List;
import java.util.Map;

/**
 * The arguments of a kind's main resource that a team may set directly.
 *
 * <p>Only the listed arguments are accepted. Otherwise a new release of the provider could offer a
 * way round what the Account enforces, and a {@code provisioner} argument would run a command.
 *
 * @param schema the arguments' names and types, as JSON Schema
 */
public record Overrides(String resourceType, String schema) {
  /**
   * Parses lines that each give a type and the arguments of that type. In an argument's path, a dot
   * leads into a block, and [] marks a list.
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

  /**
   * These arguments, for code that knows no cloud.
   *
   * @param argumentByField for a field of the spec, the argument that sets the same thing
   */
  public OverrideRules rules(Map<String, String> argumentByField) {
    return new OverrideRules(schema, argumentByField);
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

  /** Returns the arguments with the spec's overrides merged in. The spec must have no problems. */
  public Block addTo(Block arguments, CloudSpec spec) {
    return spec.overrides() == null ? arguments : arguments.plus((Block) value(spec.overrides()));
  }

  /**
   * Merges the spec's overrides in, for a resource where the provider takes an absent argument to
   * mean "leave it as it is".
   *
   * @param defaults AWS's default for each such argument, by path; it is set once the override of
   *     that argument has been removed from the spec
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

  public static boolean isUnset(CloudSpec spec, String argument) {
    return spec.overrides() == null || !spec.overrides().hasNonNull(argument);
  }

  /** The spec's override of a numeric argument, or {@code otherwise} if there is none. */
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
