package dev.chandler.runtime.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Escapes the characters that control a terminal or reorder text. The escapes are valid in JSON and
 * in quoted YAML, so output in those formats keeps its values.
 */
public final class Printable {
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\n\\t]]");

  private Printable() {}

  /** Escapes the text, but keeps its line breaks and tabs. */
  public static String text(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(
            it -> Matcher.quoteReplacement("\\u%04x".formatted((int) it.group().charAt(0))));
  }

  /** Escapes line breaks too, so that no part of the text can pose as a separate line of output. */
  public static String line(String text) {
    return text(text).replace("\n", "\\n");
  }
}
