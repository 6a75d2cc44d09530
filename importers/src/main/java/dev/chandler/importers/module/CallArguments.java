package dev.chandler.importers.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.tofu.hcl.Attribute;
import dev.chandler.tofu.hcl.Constants;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what the old configuration passes to one instance of a call. Only what follows from the
 * files alone is known.
 */
final class CallArguments {

  private static final Set<String> META =
      Set.of("source", "version", "count", "for_each", "providers", "depends_on");

  /**
   * An argument.
   *
   * @param value empty if it is not known
   * @param isSensitive whether it is made from a variable that is marked so
   */
  record Argument(Optional<JsonNode> value, boolean isSensitive) {
    @Override
    public String toString() {
      return "Argument";
    }
  }

  private final Configuration caller;
  private final Map<String, Argument> variables;
  private final ModulePath.Call call;
  private final Set<String> underWay = new HashSet<>();
  private boolean hasReadSensitive;

  private CallArguments(
      Configuration caller, Map<String, Argument> variables, ModulePath.Call call) {
    this.caller = caller;
    this.variables = variables;
    this.call = call;
  }

  /** The arguments by name. Empty if the call is not in the folder, or in one that it calls. */
  static Optional<Map<String, Argument>> of(ModulePath instance, Configuration root) {
    var caller = Optional.of(root);
    Map<String, Argument> values =
        Maps.transformValues(root.values(), it -> new Argument(it, false));
    for (int i = 0; i < instance.calls().size(); i++) {
      var call = instance.calls().get(i);
      var block = caller.flatMap(it -> it.block("module", call.name())).orElse(null);
      if (block == null) {
        return Optional.empty();
      }
      values = new CallArguments(caller.orElseThrow(), values, call).in(block);
      if (i < instance.calls().size() - 1) {
        var source = Optional.ofNullable(block.get("source")).flatMap(Attribute::string).orElse("");
        caller = caller.flatMap(it -> it.child(source));
      }
    }
    return Optional.of(values);
  }

  private Map<String, Argument> in(Map<String, Attribute> block) {
    var arguments = new LinkedHashMap<String, Argument>();
    Maps.filterKeys(block, it -> !META.contains(it))
        .forEach(
            (name, expression) -> {
              hasReadSensitive = false;
              var value = new Constants(this::resolve).valueOf(expression);
              arguments.put(name, new Argument(value, hasReadSensitive));
            });
    return arguments;
  }

  private Optional<JsonNode> resolve(String space, String name) {
    return switch (space + "." + name) {
      case "count.index", "each.key" -> call.keyValue();
      case "each.value" ->
          attribute("module", call.name(), "for_each")
              .flatMap(all -> call.keyValue().map(it -> all.isArray() ? it : all.get(it.asText())));
      default ->
          switch (space) {
            case "local" -> attribute("locals", "", name);
            case "var" -> variable(name);
            default -> Optional.empty();
          };
    };
  }

  private Optional<JsonNode> variable(String name) {
    var given = variables.get(name);
    hasReadSensitive |=
        (given != null && given.isSensitive())
            || attribute("variable", name, "sensitive").filter(JsonNode::asBoolean).isPresent();
    return given == null ? attribute("variable", name, "default") : given.value();
  }

  /** An attribute's value. One that refers to itself is not known. */
  private Optional<JsonNode> attribute(String type, String label, String name) {
    var place = type + "." + label + "." + name;
    if (!underWay.add(place)) {
      return Optional.empty();
    }
    var value =
        caller
            .block(type, label)
            .map(it -> it.get(name))
            .flatMap(new Constants(this::resolve)::valueOf);
    underWay.remove(place);
    return value;
  }
}
