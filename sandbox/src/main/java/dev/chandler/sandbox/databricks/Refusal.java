package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** An error, as Databricks would give it. */
final class Refusal extends RuntimeException {
  private final int status;
  private final ObjectNode body;

  Refusal(int status, String code, String message) {
    this(
        status,
        JsonNodeFactory.instance.objectNode().put("error_code", code).put("message", message));
    body.putArray("details");
  }

  private Refusal(int status, ObjectNode body) {
    super(null, null, false, false);
    this.status = status;
    this.body = body;
  }

  static Refusal invalid(String message) {
    return new Refusal(400, "INVALID_PARAMETER_VALUE", message);
  }

  static Refusal malformed(String message) {
    return new Refusal(400, "MALFORMED_REQUEST", message);
  }

  static Refusal inUse(String message) {
    return new Refusal(400, "INVALID_STATE", message);
  }

  static Refusal denied(String message) {
    return new Refusal(403, "PERMISSION_DENIED", message);
  }

  static Refusal missing(String message) {
    return new Refusal(404, "RESOURCE_DOES_NOT_EXIST", message);
  }

  static Refusal scim(int status, String type, String detail) {
    var body =
        JsonNodeFactory.instance
            .objectNode()
            .put("detail", detail)
            .put("status", Integer.toString(status));
    body.putArray("schemas").add("urn:ietf:params:scim:api:messages:2.0:Error");
    return new Refusal(status, type.isEmpty() ? body : body.put("scimType", type));
  }

  static Refusal oauth(int status, String error, String description) {
    return new Refusal(
        status,
        JsonNodeFactory.instance
            .objectNode()
            .put("error", error)
            .put("error_description", description));
  }

  /** Adds a setting's current etag to the error, so that the caller can retry with it. */
  Refusal withEtag(String etag) {
    body.withArrayProperty("details")
        .addObject()
        .put("@type", "type.googleapis.com/google.rpc.ErrorInfo")
        .put("reason", body.path("error_code").asText())
        .put("domain", "settings")
        .putObject("metadata")
        .put("etag", etag);
    return this;
  }

  Response response() {
    return Response.of(status, body);
  }
}
