package dev.chandler.core;

/** A fault in a spec, at a path such as {@code spec.cors[0].origins}. */
public record Problem(String field, String message) {
  @Override
  public String toString() {
    return field + ": " + message;
  }
}
