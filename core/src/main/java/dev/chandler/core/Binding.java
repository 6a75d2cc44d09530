package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The files and environment variables that an object gives to pods.
 *
 * @param lease the terms on which the kind issues short-lived credential files; null if it issues
 *     none
 * @param onlyInCopies keys that are in a copy of the Secret, but not among the mounted files
 * @param certificates the certificate files that the binding's URLs point to, in Base64. They are
 *     kept separately, because Spring and {@code envFrom} fail on a value that is not text.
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

  /**
   * This binding with one key removed from the mounted files. The key stays among the variables,
   * and in copies of the Secret.
   */
  public Binding unmounting(String key) {
    return new Binding(
        secretType,
        Map.copyOf(Maps.filterKeys(files, it -> !it.equals(key))),
        variables,
        lease,
        Map.copyOf(Maps.filterKeys(files, key::equals)),
        certificates);
  }

  /** This binding with each file and variable edited. */
  public Binding with(UnaryOperator<String> edit) {
    return new Binding(
        secretType,
        Map.copyOf(Maps.transformValues(files, edit::apply)),
        Map.copyOf(Maps.transformValues(variables, edit::apply)),
        lease,
        onlyInCopies,
        certificates);
  }

  @Override
  public String toString() {
    return "Binding" + files.keySet();
  }
}
