package dev.chandler.manifests.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.GitSync;
import dev.chandler.api.PasswordSpec;
import java.util.Optional;
import java.util.Set;

/** Explains a number or a boolean in a field that takes a duration, where quotes would not help. */
final class DurationAdvice {
  private static final Set<String> PATTERNS = Set.of(PasswordSpec.DURATION, GitSync.INTERVAL);

  private DurationAdvice() {}

  /** Empty for any other field or value. */
  static Optional<String> on(JsonNode value, JsonNode schema) {
    var pattern = schema.path("pattern").asText();
    if (!PATTERNS.contains(pattern)
        || !(value.isBoolean() || value.isNumber() || value.asText().matches("[0-9.]+"))) {
      return Optional.empty();
    }
    if ((value.asText() + "h").matches(pattern)) {
      return Optional.of(
          "a duration needs a unit, such as %1$sh, %1$sm or %1$ss".formatted(value.asText()));
    }
    return Optional.of(
        (value.isBoolean()
                ? "must be a duration, not a boolean. "
                : "a duration needs a whole number and a unit. ")
            + schema.path("description").asText());
  }
}
