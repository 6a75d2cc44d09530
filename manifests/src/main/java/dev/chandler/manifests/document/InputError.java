package dev.chandler.manifests.document;

import dev.chandler.core.CommandFailure;
import java.io.IOException;
import java.nio.file.Path;

/**
 * An error in a manifest.
 *
 * @param line counted from 1; 0 if the error concerns the whole file
 * @param field empty if the error concerns no particular field
 */
public record InputError(String file, int line, String field, String message) {
  /** The error of a file or a folder that could not be read. */
  public static InputError unreadable(Path path, IOException cause) {
    return new InputError(
        path.toString(), 0, "", CommandFailure.describe(cause).replace(path + ": ", ""));
  }

  @Override
  public String toString() {
    return file
        + (line > 0 ? ":" + line : "")
        + ": "
        + (field.isEmpty() ? "" : field + ": ")
        + message;
  }
}
