package dev.chandler.tofu.source;

import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * A provider version constraint, such as {@code >= 5.0, < 7}. OpenTofu does not check constraints
 * against a provider that is already running.
 */
record VersionConstraint(String text) {
  private static final Pattern TERM =
      Pattern.compile("(=|!=|>=|<=|>|<|~>|)\\s*v?(\\d{1,9}(?:\\.\\d{1,9}){0,2})(-[\\w.]+)?");

  boolean allows(String version) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(text)
        .allMatch(it -> allows(it, numbers(version)));
  }

  private static boolean allows(String term, int[] version) {
    var parts = TERM.matcher(term);
    if (!parts.matches()) {
      return false;
    }
    var bound = numbers(parts.group(2));
    int order = Arrays.compare(version, Arrays.copyOf(bound, version.length));
    int fixed = Math.max(1, bound.length - 1);
    return switch (parts.group(1)) {
      case "!=" -> order != 0;
      case ">" -> order > 0;
      case ">=" -> order >= 0;
      case "<" -> order < 0;
      case "<=" -> order <= 0;
      case "~>" -> order >= 0 && Arrays.equals(version, 0, fixed, bound, 0, fixed);
      default -> order == 0;
    };
  }

  private static int[] numbers(String version) {
    return Splitter.on('.').splitToStream(version).mapToInt(Integer::parseInt).toArray();
  }
}
