package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import java.util.Map;

/**
 * An HTTP request to one of Databricks' hosts.
 *
 * @param target the path and query, still encoded
 * @param headers by name, in any case
 */
public record Request(
    String method, String host, String target, Map<String, String> headers, String body) {
  String header(String name) {
    return headers.entrySet().stream()
        .filter(it -> it.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("");
  }

  String path() {
    return wire().path();
  }

  Map<String, String> query() {
    return wire().query();
  }

  /** Returns the body as a JSON object, or an empty object if the body is anything else. */
  ObjectNode json() {
    return body.startsWith("{")
        ? dev.chandler.sandbox.wire.Request.objectIn(body)
        : JsonNodeFactory.instance.objectNode();
  }

  private dev.chandler.sandbox.wire.Request wire() {
    return new dev.chandler.sandbox.wire.Request(method, target, Map.of(), ByteSource.empty());
  }
}
