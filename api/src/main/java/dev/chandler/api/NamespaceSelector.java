package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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

  /**
   * Whether one selector is certain to select every namespace that the other does. Null selects
   * none.
   */
  public static boolean covers(
      @Nullable NamespaceSelector wide, @Nullable NamespaceSelector narrow) {
    return narrow == null
        || (wide != null
            && wide.requirements().allMatch(it -> narrow.requirements().anyMatch(it::followsFrom)));
  }

  private Stream<Requirement> requirements() {
    return Stream.concat(
        matchLabels.entrySet().stream()
            .map(it -> new Requirement(it.getKey(), Operator.In, List.of(it.getValue()))),
        matchExpressions.stream());
  }

  /** A test of one label. */
  public record Requirement(
      @Required @JsonPropertyDescription("The label's key.") String key,
      @Required @JsonPropertyDescription("How the label is tested.") Operator operator,
      @JsonPropertyDescription("The values for In and NotIn.") List<String> values) {
    public Requirement {
      values = requireNonNullElse(values, List.of());
    }

    private boolean followsFrom(Requirement other) {
      return key.equals(other.key)
          && switch (other.operator) {
            case In -> other.values.stream().allMatch(this::matches);
            case NotIn -> operator == Operator.NotIn && other.values.containsAll(values);
            case Exists -> operator == Operator.Exists;
            case DoesNotExist -> matches(null);
          };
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
