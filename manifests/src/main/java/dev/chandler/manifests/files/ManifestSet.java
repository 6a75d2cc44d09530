package dev.chandler.manifests.files;

import com.google.common.collect.Lists;
import dev.chandler.core.CommandFailure;
import dev.chandler.manifests.document.InputError;
import java.util.List;
import java.util.stream.Stream;

/**
 * The manifests that were read, and their errors.
 *
 * @param warnings what is very likely a mistake, although it can be applied
 * @param notes what could not be checked, or is in doubt
 * @param unreached errors for OpenTofu modules that this machine could not fetch, although the
 *     operator might
 */
public record ManifestSet(
    List<Manifest> manifests,
    List<InputError> errors,
    List<InputError> warnings,
    List<String> notes,
    List<InputError> unreached) {
  private static final int MAX_ERRORS_SHOWN = 200;

  public ManifestSet(List<Manifest> manifests, List<InputError> errors) {
    this(manifests, errors, List.of(), List.of(), List.of());
  }

  /**
   * Treats an OpenTofu module that could not be fetched as an error, for a command that cannot
   * leave the fetch to the operator.
   */
  public ManifestSet strict() {
    return new ManifestSet(
        manifests,
        Stream.concat(errors.stream(), unreached.stream()).toList(),
        warnings,
        notes,
        List.of());
  }

  /**
   * The manifests, if there are no errors.
   *
   * @throws CommandFailure listing every error
   */
  public List<Manifest> valid() {
    if (!errors.isEmpty()) {
      throw failure(errors);
    }
    return manifests;
  }

  public static CommandFailure failure(List<InputError> errors) {
    var shown =
        Lists.newArrayList(
            errors.stream().limit(MAX_ERRORS_SHOWN).map(InputError::toString).iterator());
    if (errors.size() > MAX_ERRORS_SHOWN) {
      shown.add("and " + (errors.size() - MAX_ERRORS_SHOWN) + " more");
    }
    return new CommandFailure(
        errors.size() + (errors.size() == 1 ? " error" : " errors") + "; nothing was changed",
        shown);
  }
}
