package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The namespaces in which what an Account's objects create is throwaway. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value =
        "(has(self.namespaces.matchLabels) && size(self.namespaces.matchLabels) > 0) || (has(self.namespaces.matchExpressions) && size(self.namespaces.matchExpressions) > 0)",
    fieldPath = ".namespaces",
    message = Ephemeral.NEEDS_A_LABEL)
public record Ephemeral(
    @Required
        @JsonPropertyDescription(
            "A label selector for those namespaces. It cannot be empty, or use NotIn or DoesNotExist. A namespace must have been created with the labels.")
        NamespaceSelector namespaces,
    @Pattern(PasswordSpec.DURATION)
        @JsonPropertyDescription(
            "How long after a namespace's creation its throwaway objects are deleted, such as 72h or 7d. A warning comes first. Default: they stay until the namespace is deleted.")
        @Nullable String ttl) {
  public static final String NEEDS_A_LABEL =
      "must require a label that only throwaway namespaces have";

  /** Whether the selector tests for the absence of a label, which no namespace's history shows. */
  public boolean excludesByLabel() {
    return namespaces.matchExpressions().stream()
        .map(NamespaceSelector.Requirement::operator)
        .anyMatch(
            it ->
                it == NamespaceSelector.Operator.NotIn
                    || it == NamespaceSelector.Operator.DoesNotExist);
  }

  /** The keys of the labels that the selector tests. */
  public List<String> labelKeys() {
    return Stream.concat(
            namespaces.matchLabels().keySet().stream(),
            namespaces.matchExpressions().stream().map(NamespaceSelector.Requirement::key))
        .toList();
  }

  /** A selector that the Account's checks refuse selects nothing. */
  public boolean selects(Map<String, String> labels) {
    return !labelKeys().isEmpty() && !excludesByLabel() && namespaces.matches(labels);
  }

  public Optional<Duration> lifetime() {
    return Optional.ofNullable(ttl).map(PasswordSpec::duration);
  }
}
