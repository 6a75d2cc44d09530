package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Maps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pod is given.
 *
 * @param lease the terms on which the kind adds short-lived files, if it does
 * @param onlyInCopies keys that a copy of the Secret has, and the mounted files lack
 * @param certificates the files that its URLs name, in Base64. They are kept apart, since Spring
 *     and {@code envFrom} fail on a key that is not text.
 */
public record Binding(
    String secretType,
    Map<String, String> files,
    Map<String, String> variables,
    @Nullable Outputs lease,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> onlyInCopies,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> certificates) {
  public Binding {
    onlyInCopies = requireNonNullElse(onlyInCopies, Map.of());
    certificates = requireNonNullElse(certificates, Map.of());
  }

  public Binding(
      String secretType,
      Map<String, String> files,
      Map<String, String> variables,
      @Nullable Outputs lease) {
    this(secretType, files, variables, lease, Map.of(), Map.of());
  }

  /** With a key that leaves the mounted files, and stays among the variables and in copies. */
  public Binding unmounting(String key) {
    return new Binding(
        secretType,
        Map.copyOf(Maps.filterKeys(files, it -> !it.equals(key))),
        variables,
        lease,
        Map.copyOf(Maps.filterKeys(files, key::equals)),
        certificates);
  }

  @Override
  public String toString() {
    return "Binding" + files.keySet();
  }
}
