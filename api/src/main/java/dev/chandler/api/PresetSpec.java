package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Defaults, and the leave to depart from them. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PresetSpec(
    @JsonPropertyDescription(
            "Fields of the kind's spec. Maps merge deeply with an object's own; lists do not.")
        @Nullable ObjectNode defaults,
    @Size(max = 200)
        @JsonPropertyDescription(
            "The fields that a team may set, such as replicas, parameters.timeout or overrides.port; * for all. Default: only those that say what the object is for.")
        List<String> allow,
    @JsonPropertyDescription("How a change reaches the objects that use it.")
        @Nullable Rollout rollout)
    implements RolloutSpec {
  public PresetSpec {
    allow = requireNonNullElse(allow, List.of());
  }
}
