package dev.chandler.sandbox.elasticache;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.wire.Refused;

/** The errors that any ElastiCache call may return. */
final class Refusals {
  private Refusals() {}

  static Refused invalid(String message) {
    return new Refused(400, "InvalidParameterValue", message);
  }

  static Refused contradictory(String message) {
    return new Refused(400, "InvalidParameterCombination", message);
  }

  /**
   * Returns the error for an AWS feature that the sandbox lacks, so that it never seems to work.
   */
  static Refused lacking(String feature) {
    return invalid("The sandbox's ElastiCache does not have " + feature);
  }

  static void refuseAny(JsonNode input, String... lacking) {
    for (var member : lacking) {
      var value = input.path(member);
      if (!value.isEmpty() || !value.asText().isEmpty()) {
        throw lacking(member);
      }
    }
  }

  static void refuseOtherThan(JsonNode input, String member, String only) {
    var value = input.path(member).asText(only);
    if (!value.equals(only)) {
      throw lacking(member + " " + value);
    }
  }
}
