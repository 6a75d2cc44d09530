package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An authenticated request.
 *
 * @param parameters the path segments that match the route's {@code *} wildcards
 */
record Call(
    Host host,
    Principal caller,
    Cache cache,
    List<String> parameters,
    Map<String, String> query,
    ObjectNode body,
    Instant now) {
  Account account() {
    return host.account();
  }

  Workspace workspace() {
    return host.workspace().orElseThrow();
  }

  boolean onAccount() {
    return host.workspace().isEmpty();
  }

  String first() {
    return parameters.getFirst();
  }

  String last() {
    return parameters.getLast();
  }

  String query(String name) {
    return query.getOrDefault(name, "");
  }

  int number(String name, int otherwise) {
    if (!query(name).matches("\\d{0,9}")) {
      throw Refusal.invalid(name + " must be a number that is not negative.");
    }
    return query(name).isEmpty() ? otherwise : Integer.parseInt(query(name));
  }

  /** A field of the body, by a path such as {@code a/b}; empty if it is absent. */
  String text(String path) {
    return body.at("/" + path).asText("");
  }

  String required(String path) {
    if (text(path).isBlank()) {
      throw Refusal.invalid("Missing required field: " + path.replace('/', '.'));
    }
    return text(path);
  }

  boolean flag(String name) {
    return body.path(name).asBoolean() || query(name).equals("true");
  }

  /** Copies the named fields from the request body, skipping any that are absent. */
  void copy(ObjectNode to, String... fields) {
    Stream.of(fields).filter(body::hasNonNull).forEach(it -> to.set(it, body.get(it).deepCopy()));
  }

  /**
   * Runs a workspace handler for the accounts host. The accounts API wraps both the request and the
   * reply in {@code field}, whereas the workspace API does not.
   */
  JsonNode wrappedIn(String field, Function<Call, JsonNode> handler) {
    var inner = body.deepCopy();
    inner.setAll(body.withObjectProperty(field));
    return reply()
        .set(field, handler.apply(new Call(host, caller, cache, parameters, query, inner, now)));
  }

  ObjectNode reply() {
    return body.objectNode();
  }

  Permissions rights() {
    return new Permissions(
        account(), cache, caller, account().principals().identities(caller, cache));
  }
}
