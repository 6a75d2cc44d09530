package dev.chandler.aws;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import dev.chandler.core.Address;
import dev.chandler.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names that people can read in the AWS console, and that no other object gets. */
public final class CloudNames {
  private static final int HASH_LENGTH = 12;

  /** The prefixes that S3 reserves. */
  public static final List<String> RESERVED_PREFIXES = List.of("xn--", "sthree-", "amzn-s3-demo-");

  private CloudNames() {}

  /** The same as {@link #derive}, but the name starts with a letter. */
  public static String deriveLettered(@Nullable String prefix, Address address, int maxLength) {
    var name = derive(prefix, address, maxLength);
    return Character.isLetter(name.charAt(0)) ? name : "c" + derive(prefix, address, maxLength - 1);
  }

  /**
   * The name of a supporting resource: the main resource's name with a suffix. If that would be too
   * long, the name is cut and a hash is added.
   */
  public static String suffixed(String name, String suffix, int maxLength) {
    return name.length() + suffix.length() <= maxLength
        ? name + suffix
        : name.substring(0, maxLength - suffix.length() - HASH_LENGTH)
            + Json.digest(name).substring(0, HASH_LENGTH)
            + suffix;
  }

  /**
   * {@code [prefix-]namespace-name-hash}, in lower-case letters, digits and single hyphens. The
   * hash covers the whole address, so cutting the readable part short causes no collision.
   */
  public static String derive(@Nullable String prefix, Address address, int maxLength) {
    var readable =
        Joiner.on('-')
                .skipNulls()
                .join(prefix, Strings.emptyToNull(address.namespace()), address.name())
                .replaceAll("[^a-z0-9]+", "-")
            + "-";
    if (RESERVED_PREFIXES.stream().anyMatch(readable::startsWith)) {
      readable = "c" + readable;
    }
    var cut = Ascii.truncate(readable, maxLength - HASH_LENGTH - 1, "");
    return CharMatcher.is('-').trimTrailingFrom(cut) + "-" + address.shortDigest();
  }
}
