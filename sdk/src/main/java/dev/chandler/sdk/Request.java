package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/**
 * An admission request from the API server. Its JSON trees are shared between callbacks, so do not
 * modify them.
 */
public final class Request {
  private final JsonNode json;
  private final Operation operation;
  private final ObjectNode object;

  /**
   * Reads the {@code request} field of an AdmissionReview.
   *
   * @throws IllegalArgumentException if the request has no uid, operation or object
   */
  public Request(JsonNode json) {
    this.json = json;
    this.operation =
        json.path("subResource").asText().equals(Operation.DEBUG_SUBRESOURCE)
            ? Operation.DEBUG
            : Operation.valueOf(json.path("operation").asText());
    var field = operation == Operation.DELETE ? "oldObject" : "object";
    if (!json.path("uid").isTextual() || !(json.get(field) instanceof ObjectNode subject)) {
      throw new IllegalArgumentException("A request has a uid and an " + field);
    }
    this.object = subject;
  }

  /** Returns the uid of this webhook call, which is not the uid of the object. */
  public String uid() {
    return json.path("uid").asText();
  }

  /** Returns the operation that the request performs. */
  public Operation operation() {
    return operation;
  }

  /**
   * Returns the request's namespace. This is empty for a cluster-scoped object, except that for a
   * Namespace it is the Namespace's own name.
   */
  public String namespace() {
    return json.path("namespace").asText("");
  }

  /**
   * Returns the object as it was received. For a delete, this is the object that is to be deleted.
   */
  public JsonNode object() {
    return object;
  }

  /** Returns the stored object, or empty if this is a create. */
  public Optional<JsonNode> oldObject() {
    return Optional.of(json.path("oldObject")).filter(JsonNode::isObject);
  }

  /**
   * Returns whether the request is a dry run, in which case a callback must have no side effects.
   */
  public boolean isDryRun() {
    return json.path("dryRun").asBoolean();
  }

  /** Returns the name of the user who sent the request. */
  public String user() {
    return json.path("userInfo").path("username").asText("");
  }

  /** Returns the groups of the user who sent the request. */
  public List<String> groups() {
    return json.path("userInfo").path("groups").valueStream().map(JsonNode::asText).toList();
  }

  /** Returns the whole {@code request} field of the AdmissionReview. */
  public JsonNode json() {
    return json;
  }
}
