package dev.chandler.tofu.source;

import dev.chandler.api.ModuleSource;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.InputError;
import java.util.List;

/** A module, which may be run only if there are no errors. */
public record ModuleInspection(ModulePackage module, List<InputError> errors) {
  /** An inline module's are at the field of their file. */
  public List<Problem> problems(ModuleSource source) {
    return errors.stream()
        .map(
            it ->
                new Problem(
                    "spec.module"
                        + (source.files().containsKey(it.file()) ? ".files." + it.file() : ""),
                    it.toString()))
        .toList();
  }
}
