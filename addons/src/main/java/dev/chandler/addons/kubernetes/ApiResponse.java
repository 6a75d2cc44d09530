package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The API server's response to a call. An error is classified by its codes, because its message
 * quotes the object.
 */
record ApiResponse(String subject, int code, String body) {
  private static final Set<Integer> REFUSALS = Set.of(400, 403, 413, 422);

  /** Returns the object in the response, or empty for a 404. Throws for any other error. */
  Optional<ObjectNode> object() {
    if (code / 100 == 2) {
      return Optional.of(Json.read(body, ObjectNode.class));
    }
    if (code == 404) {
      return Optional.empty();
    }
    throw failure();
  }

  /** Returns the object as it is after a write. */
  ObjectNode written() {
    return object()
        .orElseThrow(
            () -> Failure.inProgress("Waiting for the namespace or the CRD of " + subject));
  }

  /**
   * Whether validation rejected a field. A policy's denial can have the same code, but names no
   * field.
   */
  boolean namesInvalidField() {
    return code == 422 && causes().anyMatch(it -> it.has("field"));
  }

  Failure failure() {
    var why = subject + ": " + status().path("message").asText("HTTP " + code);
    var passes = causes().anyMatch(it -> it.path("reason").asText().equals("NamespaceTerminating"));
    return REFUSALS.contains(code) && !passes
        ? Failure.permanent(
            Reason.ClusterRefused,
            "Kubernetes refuses " + why,
            "Fix the spec, or the policy that refuses it. If the object was edited by hand, undo that.")
        : Failure.temporary("Kubernetes: " + why);
  }

  private Stream<JsonNode> causes() {
    return status().at("/details/causes").valueStream();
  }

  private JsonNode status() {
    return body.startsWith("{") ? Json.read(body) : MissingNode.getInstance();
  }

  /** Omits the body, which may be a Secret. */
  @Override
  public String toString() {
    return subject + ": HTTP " + code;
  }
}
