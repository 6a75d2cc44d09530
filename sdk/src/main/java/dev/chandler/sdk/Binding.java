package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A rule, in its place in a module.
 *
 * @param name unique in the module, as {@code capability: mutate Pod}
 * @param finalizer what a finalizing rule puts on objects
 * @hidden
 */
public record Binding(String name, String finalizer, Rule<?> rule) {
  /** What the names of a module's finalizers start with. */
  public static String finalizerPrefix(String module) {
    return module + ".chandler.dev/";
  }

  public Action action() {
    return rule.action();
  }

  /** Whether an object carries this binding's finalizer. */
  public boolean holds(JsonNode object) {
    return object
        .path("metadata")
        .path("finalizers")
        .valueStream()
        .anyMatch(it -> it.asText().equals(finalizer));
  }
}
