package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a Preset allows for one field. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Limit(
    @JsonPropertyDescription("The lowest number that is allowed.") @Nullable BigDecimal min,
    @JsonPropertyDescription("The highest number that is allowed.") @Nullable BigDecimal max,
    @Size(min = 1, max = 200)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
            "The only values that are allowed. In a string, * stands for any text. For a list, each item must be one of them.")
        List<JsonNode> choices,
    @Min(0) @JsonPropertyDescription("The most items that a list or a map may have.")
        @Nullable Integer maxItems,
    @JsonPropertyDescription(
            "Whether a field that has no default must be set. Default: true, but false for a list, a map, and what is inside a map such as overrides, inputs or tags.")
        @Nullable Boolean required) {
  public Limit {
    choices = requireNonNullElse(choices, List.of());
  }
}
