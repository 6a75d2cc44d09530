package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.wire.Refused;
import java.util.Locale;
import java.util.regex.Pattern;

/** The errors that any RDS call may return, which the API model does not list. */
final class Refusals {
  private static final Pattern IDENTIFIER = Pattern.compile("[a-z](-?[a-z0-9]++)*+");

  private Refusals() {}

  static Refused invalid(String message) {
    return new Refused(400, "InvalidParameterValue", message);
  }

  static Refused combination(String message) {
    return new Refused(400, "InvalidParameterCombination", message);
  }

  /** Returns the validated name that a request gives to a new resource, in lower case. */
  static String identifier(JsonNode input, String member, int longest) {
    var name = input.path(member).asText().toLowerCase(Locale.ROOT);
    if (name.length() > longest || !IDENTIFIER.matcher(name).matches()) {
      throw invalid(
          "The parameter "
              + member
              + " is not a valid identifier. Identifiers must begin with a letter; must contain"
              + " only ASCII letters, digits, and hyphens; and must not end with a hyphen or contain two consecutive hyphens.");
    }
    return name;
  }
}
