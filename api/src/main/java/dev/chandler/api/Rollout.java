package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;

/** How fast a change to an Account, a Preset or a Recipe reaches the objects that use it. */
public record Rollout(
    @Min(1)
        @Max(1000)
        @JsonPropertyDescription("How many objects receive the change at once. Default: 3.")
        Integer atOnce,
    @Min(0)
        @JsonPropertyDescription("How many objects may fail before the rollout stops. Default: 0.")
        Integer toleratedFailures) {
  public static final Rollout USUAL = new Rollout(3, 0);

  public Rollout {
    atOnce = requireNonNullElse(atOnce, 3);
    toleratedFailures = requireNonNullElse(toleratedFailures, 0);
  }
}
