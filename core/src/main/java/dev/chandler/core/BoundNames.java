package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.util.List;

/**
 * The outputs of an object that binds resources which its own name does not determine.
 *
 * @param boundNames the names that the Account must let the object's namespace adopt
 * @param boundDigest changes whenever the names stand for other resources
 */
public record BoundNames(List<String> boundNames, String boundDigest) {
  private static final int LONGEST_LIST = 300;

  public BoundNames {
    boundNames = requireNonNullElse(boundNames, List.of());
    boundDigest = requireNonNullElse(boundDigest, "");
  }

  /** What to say of them after the object's own name. Empty if there are none. */
  String phrase() {
    return boundNames.isEmpty()
        ? ""
        : " with %s (%s)"
            .formatted(
                Ascii.truncate(String.join(", ", boundNames), LONGEST_LIST, "..."), boundDigest);
  }
}
