package dev.chandler.manifests.names;

import dev.chandler.manifests.files.Manifest;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How a name has been changed, as kustomize changes names.
 *
 * @param hash the ending of a generated Secret's or ConfigMap's name; empty if it has none
 */
record Renaming(String prefix, String suffix, String hash) {
  /** Kustomize's hashes have ten characters of this alphabet. */
  private static final Pattern HASH = Pattern.compile("-[2456789bcdfghkmt]{10}$");

  /**
   * Finds how one name became another. Kustomize renames all objects alike, so the object that has
   * the old name in it must have the same prefix and suffix.
   */
  static Optional<Renaming> between(String before, String after, String referrer) {
    var plain = HASH.matcher(after).replaceFirst("");
    for (int at = 0; at + before.length() <= plain.length(); at++) {
      var found =
          new Renaming(
              plain.substring(0, at),
              plain.substring(at + before.length()),
              after.substring(plain.length()));
      if (plain.startsWith(before, at)
          && referrer.startsWith(found.prefix)
          && referrer.endsWith(found.suffix)) {
        return Optional.of(found);
      }
    }
    return Optional.empty();
  }

  /** Whether kustomize is known to have given an object this prefix and suffix. */
  boolean wasAppliedTo(Manifest object) {
    return object.document().formerNames().stream()
        .anyMatch(it -> object.name().equals(prefix + it + suffix));
  }
}
