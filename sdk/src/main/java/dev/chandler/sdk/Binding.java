package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A rule, together with the name and the finalizer that it has in its policy module.
 *
 * @param name unique in the module, such as {@code capability: mutate Pod}
 * @param finalizer the finalizer that a finalizing rule adds to objects
 * @hidden
 */
public record Binding(String name, String finalizer, Rule<?> rule) {
  /** Returns the prefix that all finalizers of a policy module share. */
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
