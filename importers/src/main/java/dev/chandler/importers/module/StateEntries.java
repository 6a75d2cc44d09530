package dev.chandler.importers.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.terraform.State;
import java.util.IdentityHashMap;
import java.util.List;

/** Each resource of a state as a state file has it, whichever format it was read from. */
final class StateEntries {

  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** The attributes of {@code terraform_data} whose type a state file has beside their value. */
  private static final List<String> OF_ANY_TYPE = List.of("input", "output", "triggers_replace");

  private final IdentityHashMap<JsonNode, JsonNode> byAttributes = new IdentityHashMap<>();

  StateEntries(State state) {
    index(state.stored());
  }

  private void index(JsonNode module) {
    for (var resource : module.path("resources")) {
      byAttributes.put(resource.path("values"), resource);
      resource.path("instances").forEach(it -> byAttributes.put(it.path("attributes"), it));
    }
    module.path("child_modules").forEach(this::index);
  }

  ObjectNode of(Instance resource) {
    var entry = byAttributes.getOrDefault(resource.attributes(), NODES.objectNode());
    return entry.has("attributes") ? (ObjectNode) entry : fromShown(entry, resource);
  }

  /**
   * {@code show -json} lacks the provider's private data, which only has such things as timeouts.
   */
  private static ObjectNode fromShown(JsonNode shown, Instance resource) {
    var entry = NODES.objectNode().put("schema_version", shown.path("schema_version").asInt());
    if (shown.hasNonNull("index")) {
      entry.set("index_key", shown.get("index"));
    }
    ObjectNode attributes = resource.attributes().deepCopy();
    for (var name : OF_ANY_TYPE) {
      if (resource.type().equals("terraform_data") && attributes.hasNonNull(name)) {
        var value = attributes.get(name);
        attributes.putObject(name).<ObjectNode>set("value", value).set("type", typeOf(value));
      }
    }
    var sensitive = entry.putArray("sensitive_attributes");
    shown
        .path("sensitive_values")
        .forEachEntry(
            (name, marks) -> {
              if (marks.asBoolean()) {
                sensitive.addArray().addObject().put("type", "get_attr").put("value", name);
              }
            });
    return entry.set("attributes", attributes);
  }

  /** The type that a literal of this value has. */
  private static JsonNode typeOf(JsonNode value) {
    if (value.isArray()) {
      var items = NODES.arrayNode();
      value.forEach(it -> items.add(typeOf(it)));
      return NODES.arrayNode().add("tuple").add(items);
    }
    if (value.isObject()) {
      var members = NODES.objectNode();
      value.forEachEntry((name, it) -> members.set(name, typeOf(it)));
      return NODES.arrayNode().add("object").add(members);
    }
    return NODES.textNode(value.isNumber() ? "number" : value.isBoolean() ? "bool" : "string");
  }
}
