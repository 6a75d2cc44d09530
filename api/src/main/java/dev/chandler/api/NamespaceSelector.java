package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kubernetes label selector. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record NamespaceSelector(
    @JsonPropertyDescription("Labels that the namespace must have.")
        Map<String, String> matchLabels,
    @JsonPropertyDescription("Requirements that the namespace's labels must all meet.")
        List<Requirement> matchExpressions) {
  public NamespaceSelector {
    matchLabels = requireNonNullElse(matchLabels, Map.of());
    matchExpressions = requireNonNullElse(matchExpressions, List.of());
  }

  public boolean matches(Map<String, String> labels) {
    return labels.entrySet().containsAll(matchLabels.entrySet())
        && matchExpressions.stream().allMatch(each -> each.matches(labels.get(each.key())));
  }

  /** A test of one label. */
  public record Requirement(
      @Required @JsonPropertyDescription("The label's key.") String key,
      @Required @JsonPropertyDescription("How the label is tested.") Operator operator,
      @JsonPropertyDescription("The values for In and NotIn.") List<String> values) {
    public Requirement {
      values = requireNonNullElse(values, List.of());
    }

    private boolean matches(@Nullable String value) {
      return switch (operator) {
        case In -> value != null && values.contains(value);
        case NotIn -> value == null || !values.contains(value);
        case Exists -> value != null;
        case DoesNotExist -> value == null;
      };
    }
  }

  /** How a label is tested, spelled as in manifests. */
  public enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist
  }
}
