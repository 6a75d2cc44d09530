package dev.chandler.core;

import java.util.Map;

/**
 * What a kind's {@code spec.overrides} may hold.
 *
 * @param schema the arguments' names and types, as JSON Schema
 * @param argumentByField for a field of the spec, the argument that sets the same thing and wins
 */
public record OverrideRules(String schema, Map<String, String> argumentByField) {
  public static final OverrideRules NONE = new OverrideRules("{\"type\": \"object\"}", Map.of());
}
