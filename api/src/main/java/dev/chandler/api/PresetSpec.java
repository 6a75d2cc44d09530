package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Default values for a kind's spec, and the fields that teams may set themselves. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PresetSpec(
    @JsonPropertyDescription(
            "Default values for fields of the kind's spec. A map is merged with the object's own. A list is replaced by it.")
        @Nullable ObjectNode defaults,
    @Size(max = 200)
        @JsonPropertyDescription(
            "The fields that a team may set, such as replicas, parameters.timeout or overrides.port. Write * for all fields. Default: only the fields that describe the object's purpose, such as its name and tags.")
        List<String> allow,
    @Size(max = 200)
        @JsonPropertyDescription(
            "The range or the choices for a field, by its path, such as storageGiB: {max: 500}. A team may set a field that has a limit. An object that already runs may keep a value outside it.")
        Map<String, Limit> limits,
    @JsonPropertyDescription(
            "How quickly a change to this Preset is rolled out to the objects that use it.")
        @Nullable Rollout rollout)
    implements RolloutSpec {
  public PresetSpec {
    allow = requireNonNullElse(allow, List.of());
    limits = requireNonNullElse(limits, Map.of());
  }
}
