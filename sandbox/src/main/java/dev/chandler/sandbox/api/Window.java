package dev.chandler.sandbox.api;

import java.time.LocalTime;
import java.util.List;
import java.util.Optional;

/**
 * A time window that recurs daily or weekly, such as a backup or maintenance window.
 *
 * @param start in minutes from the start of the day or week
 */
public record Window(int start, int minutes) {
  private static final List<String> DAYS = List.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");
  private static final String TIME = "([01]\\d|2[0-3]):[0-5]\\d";
  private static final int DAY = 24 * 60;

  /** Parses a window such as {@code 03:00-03:30}. Returns empty for any other form. */
  public static Optional<Window> daily(String text) {
    return parse(text, TIME, DAY);
  }

  /** Parses a window such as {@code sun:05:00-sun:05:30}. Returns empty for any other form. */
  public static Optional<Window> weekly(String text) {
    return parse(text, "(" + String.join("|", DAYS) + "):" + TIME, DAYS.size() * DAY);
  }

  /** Returns whether the two windows share a minute. At least one of them must be daily. */
  public boolean overlaps(Window other) {
    return reaches(other) || other.reaches(this);
  }

  private boolean reaches(Window other) {
    return Math.floorMod(other.start - start, DAY) < minutes;
  }

  private static Optional<Window> parse(String text, String end, int period) {
    if (!text.matches(end + "-" + end)) {
      return Optional.empty();
    }
    int middle = text.indexOf('-');
    int start = minute(text.substring(0, middle));
    return Optional.of(
        new Window(start, Math.floorMod(minute(text.substring(middle + 1)) - start, period)));
  }

  private static int minute(String end) {
    int day = Math.max(0, DAYS.indexOf(end.substring(0, 3)));
    return day * DAY + LocalTime.parse(end.substring(end.length() - 5)).toSecondOfDay() / 60;
  }
}
