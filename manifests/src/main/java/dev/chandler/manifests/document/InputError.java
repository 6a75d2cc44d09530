package dev.chandler.manifests.document;

/**
 * A fault in a manifest.
 *
 * @param line from 1; 0 if the fault is in the file as a whole
 * @param field empty if it is in no field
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
