package dev.chandler.manifests.document;

/**
 * An error in a manifest.
 *
 * @param line counted from 1; 0 if the error concerns the whole file
 * @param field empty if the error concerns no particular field
 */
public record InputError(String file, int line, String field, String message) {
  @Override
  public String toString() {
    return file
        + (line > 0 ? ":" + line : "")
        + ": "
        + (field.isEmpty() ? "" : field + ": ")
        + message;
  }
}
