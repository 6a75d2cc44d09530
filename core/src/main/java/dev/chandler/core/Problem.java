package dev.chandler.core;

/** A fault in a spec, at a path such as {@code spec.cors[0].origins}. */
public record Problem(String field, String message) {
  public static String child(String path, String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  public static String item(String path, int index) {
    return path + "[" + index + "]";
  }

  @Override
  public String toString() {
    return field + ": " + message;
  }
}
