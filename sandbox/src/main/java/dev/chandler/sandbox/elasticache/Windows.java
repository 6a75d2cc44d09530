package dev.chandler.sandbox.elasticache;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Window;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The weekly window for maintenance and the daily one for snapshots, which must not overlap. */
record Windows(String maintenance, String snapshot) {
  private static final int SHORTEST = 60;

  /** Returns a new group's windows. Like AWS, it picks any missing window so that none overlap. */
  static Windows initial(JsonNode input) {
    return firstWithoutOverlap(
        IntStream.range(0, 24)
            .mapToObj(hours -> LocalTime.of(8, 30).plusHours(hours))
            .map(Windows::around)
            .map(chosen -> chosen.overriddenBy(input)));
  }

  private static Windows around(LocalTime time) {
    var end = time.plusHours(1);
    return new Windows(
        "wed:" + time + (end.isAfter(time) ? "-wed:" : "-thu:") + end,
        end + "-" + end.plusHours(1));
  }

  Windows changedBy(JsonNode input) {
    return firstWithoutOverlap(Stream.of(overriddenBy(input)));
  }

  private Windows overriddenBy(JsonNode input) {
    return new Windows(
        input.path("PreferredMaintenanceWindow").asText(maintenance).toLowerCase(Locale.ROOT),
        input.path("SnapshotWindow").asText(snapshot));
  }

  private static Windows firstWithoutOverlap(Stream<Windows> candidates) {
    return candidates
        .filter(windows -> !windows.overlap())
        .findFirst()
        .orElseThrow(
            () ->
                Refusals.contradictory(
                    "The snapshot window and maintenance window must not overlap."));
  }

  private boolean overlap() {
    return checked(maintenance, Window::weekly).overlaps(checked(snapshot, Window::daily));
  }

  private static Window checked(String text, Function<String, Optional<Window>> form) {
    var window =
        form.apply(text).orElseThrow(() -> Refusals.invalid("Invalid window format: " + text));
    if (window.minutes() < SHORTEST) {
      throw Refusals.invalid("The window " + text + " must be at least " + SHORTEST + " minutes");
    }
    return window;
  }
}
