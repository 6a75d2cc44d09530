package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Window;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The daily backup window and the weekly maintenance window, which must not overlap. */
final class Windows {
  static final String BACKUP = "PreferredBackupWindow";
  static final String MAINTENANCE = "PreferredMaintenanceWindow";

  private static final int SHORTEST = 30;

  private Windows() {}

  /** Applies the windows that a request names, and picks any that the instance still lacks. */
  static void apply(JsonNode input, ObjectNode attributes) {
    for (var backup : choices(BACKUP, input, attributes, "03:00-03:30", "15:00-15:30")) {
      for (var maintenance :
          choices(MAINTENANCE, input, attributes, "sun:05:00-sun:05:30", "sun:17:00-sun:17:30")) {
        if (!checked(backup, Window::daily).overlaps(checked(maintenance, Window::weekly))) {
          attributes.put(BACKUP, backup).put(MAINTENANCE, maintenance);
          return;
        }
      }
    }
    throw Refusals.invalid("The backup window and maintenance window must not overlap.");
  }

  private static List<String> choices(
      String member, JsonNode input, JsonNode attributes, String... free) {
    var given = input.path(member).asText(attributes.path(member).asText());
    return given.isEmpty() ? List.of(free) : List.of(given.toLowerCase(Locale.ROOT));
  }

  private static Window checked(String text, Function<String, Optional<Window>> form) {
    var window = form.apply(text).orElseThrow(() -> Refusals.invalid("Invalid window: " + text));
    if (window.minutes() < SHORTEST) {
      throw Refusals.invalid("The window " + text + " must be at least " + SHORTEST + " minutes.");
    }
    return window;
  }
}
