package dev.chandler.manifests.files;

import dev.chandler.manifests.document.InputError;
import java.util.List;

/**
 * Extra checks that belong to one feature, and that {@link ManifestReader} therefore cannot make
 * itself.
 */
public interface ManifestRule {
  /**
   * What a check of several manifests found.
   *
   * @param warnings what is very likely a mistake, although it can be applied
   * @param notes what could not be checked, or is doubtful
   * @param unreached what this machine could not fetch, although the operator might
   */
  record Findings(
      List<InputError> errors,
      List<InputError> warnings,
      List<String> notes,
      List<InputError> unreached) {
    static final Findings NONE = new Findings(List.of(), List.of(), List.of());

    public Findings(List<InputError> errors, List<String> notes, List<InputError> unreached) {
      this(errors, List.of(), notes, unreached);
    }
  }

  /** Checks one manifest whose kind is not Chandler's. */
  default List<InputError> checkForeign(Manifest manifest) {
    return List.of();
  }

  /**
   * Checks the manifests against each other. It is given only those that have passed their own
   * checks.
   */
  default Findings checkTogether(List<Manifest> manifests, FileObjects objects) {
    return Findings.NONE;
  }
}
