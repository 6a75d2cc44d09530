package dev.chandler.core;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pod is given.
 *
 * @param lease the terms on which {@link Kind#issue} adds short-lived files, if it does
 */
public record Binding(
    String secretType,
    Map<String, String> files,
    Map<String, String> variables,
    @Nullable Outputs lease) {
  @Override
  public String toString() {
    return "Binding" + files.keySet();
  }
}
