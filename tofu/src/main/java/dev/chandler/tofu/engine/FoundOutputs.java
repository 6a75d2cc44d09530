package dev.chandler.tofu.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;

/** Reads a module's outputs for its resources as they are, from a plan that only refreshes. */
record FoundOutputs(JsonNode refreshOnlyPlan) {
  /**
   * The outputs.
   *
   * @throws Failure if one depends on a resource that is not in the plan's state
   */
  Outputs read() {
    var values = JsonNodeFactory.instance.objectNode();
    refreshOnlyPlan
        .at("/planned_values/outputs")
        .forEachEntry(
            (name, output) -> {
              if (!output.hasNonNull("value")) {
                throw unknown();
              }
              values.set(name, output.get("value"));
            });
    if (values.isEmpty()) {
      throw unknown();
    }
    return Json.convert(values, Outputs.class);
  }

  private static Failure unknown() {
    return Failure.permanent(
        Reason.Unusable,
        "The module's outputs depend on a resource that is missing, or that Chandler cannot look up",
        "See status.differences. Add the resource to the Recipe's spec.imports, or set spec.drift to Repair.");
  }
}
