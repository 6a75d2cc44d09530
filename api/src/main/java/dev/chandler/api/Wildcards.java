package dev.chandler.api;

import java.util.Collection;

/** Patterns in which {@code *} stands for any text, and nothing else is special. */
public final class Wildcards {
  private Wildcards() {}

  /**
   * Whether the pattern matches the text. The text may itself be a pattern. A {@code *} or {@code
   * ?} in the text is matched only by a {@code *} in the pattern, so the pattern then also matches
   * everything that the text does.
   */
  public static boolean covers(String pattern, String text) {
    var parts = pattern.split("\\*", -1);
    if (parts.length == 1 || !text.startsWith(parts[0])) {
      return pattern.equals(text);
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int found = text.indexOf(parts[i], at);
      if (found < 0) {
        return false;
      }
      at = found + parts[i].length();
    }
    return text.substring(at).endsWith(parts[parts.length - 1]);
  }

  public static boolean anyCovers(Collection<String> patterns, String text) {
    return patterns.stream().anyMatch(it -> covers(it, text));
  }
}
