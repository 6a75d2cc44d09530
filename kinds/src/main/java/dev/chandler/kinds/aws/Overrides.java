package dev.chandler.kinds.aws;

import dev.chandler.api.CloudSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.kinds.schema.SchemaCheck;
import dev.chandler.tofu.Block;
import java.util.List;

/**
 * The arguments of a kind's main resource that a team may set directly.
 *
 * <p>They are listed, and all others refused: a new release of the provider could otherwise open a
 * way round what the Account forces, and {@code provisioner} among them would run a command.
 *
 * @param schema the arguments' names and types, as JSON Schema
 */
public record Overrides(String resourceType, String schema) {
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
    var all = arguments;
    if (spec.overrides() != null) {
      for (var override : spec.overrides().properties()) {
        all = all.and(override.getKey(), Json.convert(override.getValue(), Object.class));
      }
    }
    return all;
  }
}
