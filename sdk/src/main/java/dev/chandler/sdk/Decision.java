package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A module's answer to one webhook call from the API server.
 *
 * @param object the object as the mutations left it
 * @param patch the JSON Patch against the object that was received; empty if the request is denied
 * @param audit annotations for the API server's audit log
 * @param steps the result of each rule, in order
 */
public record Decision(
    Verdict verdict, JsonNode object, JsonNode patch, Map<String, String> audit, List<Step> steps) {

  /** The result of one rule for one request. */
  public enum Result {
    /** The rule did not match the request. */
    SKIPPED,
    UNCHANGED,
    CHANGED,
    APPROVED,
    DENIED,
    /** The rule's callback threw an exception. */
    FAILED,
    /** The request timed out while the rule's callback was running, or before it could start. */
    OVERRAN
  }

  /**
   * One rule's part in a decision.
   *
   * @param binding the rule's name, such as {@code team-labels: mutate Pod}
   * @param detail why the rule was skipped, or why it denied the request; otherwise empty
   * @param failure what the callback threw. The exception is logged but never sent to the API
   *     server, since it may quote a secret.
   */
  public record Step(String binding, Result result, String detail, Optional<Throwable> failure) {
    public Step(String binding, Result result, String detail) {
      this(binding, result, detail, Optional.empty());
    }
  }
}
