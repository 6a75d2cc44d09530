package dev.chandler.operator.command;

import java.time.Duration;
import picocli.CommandLine;

/** Parses durations in kubectl's format, such as {@code 1h30m}. */
public final class Durations {
  private Durations() {}

  public static Duration parse(String text) {
    if (text.isEmpty() || !text.matches("(\\d{1,9}h)?(\\d{1,9}m)?(\\d{1,9}s)?")) {
      throw new CommandLine.TypeConversionException(
          "'" + text + "' is not a duration such as 90s, 10m or 1h30m");
    }
    return Duration.parse("PT" + text);
  }
}
