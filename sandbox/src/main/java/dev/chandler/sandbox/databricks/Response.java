package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** An HTTP reply, with its headers by lower-case name. */
public record Response(int status, Map<String, String> headers, String body) {
  static Response of(int status, JsonNode body) {
    return new Response(status, Map.of("content-type", "application/json"), body.toString());
  }

  /** An error in Databricks' usual shape. */
  public static Response error(int status, String code, String message) {
    return new Refusal(status, code, message).response();
  }

  /** Returns the reply for a caller that has exceeded the rate limit. */
  public static Response throttled() {
    var error = error(429, "REQUEST_LIMIT_EXCEEDED", "Too many requests. Try again later.");
    return new Response(
        error.status(),
        Map.of("content-type", "application/json", "retry-after", "1"),
        error.body());
  }
}
