package dev.chandler.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.io.ByteSource;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** AWS's REST-JSON protocol: the method and path identify the action, and bodies are JSON. */
record RestJsonProtocol(JsonNode model) implements Protocol {
  @Override
  public Optional<String> action(Request request) {
    return model
        .path("operations")
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(action -> http(action).path("method").asText().equals(request.method()))
        .filter(action -> labels(request, action).isPresent())
        .findFirst();
  }

  private JsonNode http(String action) {
    return model.path("operations").path(action).path("http");
  }

  /** Returns the path parameters, or empty if the path does not match the action's template. */
  private Optional<Map<String, String>> labels(Request request, String action) {
    var template = Splitter.on('/').splitToList(http(action).path("requestUri").asText());
    var path = Splitter.on('/').splitToList(request.rawPath());
    if (template.size() != path.size()) {
      return Optional.empty();
    }
    var labels = new HashMap<String, String>();
    for (int i = 0; i < path.size(); i++) {
      var expected = template.get(i);
      if (expected.startsWith("{")) {
        labels.put(
            expected.substring(1, expected.length() - 1),
            URLDecoder.decode(path.get(i).replace("+", "%2B"), UTF_8));
      } else if (!expected.equals(path.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(labels);
  }

  @Override
  public ObjectNode read(Request request, String action, Shape input) {
    var wire = body(request);
    var labels = labels(request, action).orElseThrow();
    input
        .members()
        .forEach(
            (name, member) -> {
              var key = member.wireName(name);
              switch (member.trait("location").asText()) {
                case "uri" -> wire.set(key, member.parse(labels.getOrDefault(key, "")));
                case "querystring" -> wire.set(key, fromQuery(request, key, member));
                default -> {}
              }
            });
    return (ObjectNode) fromWire(input, wire);
  }

  private ObjectNode body(Request request) {
    try {
      return request.text().isBlank()
          ? Trees.object()
          : Trees.JSON.readValue(request.text(), ObjectNode.class);
    } catch (JsonProcessingException e) {
      throw invalid("The request's body is not a JSON object");
    }
  }

  /**
   * Reads a query parameter from the raw URL. A list is sent as a repeated key, which {@link
   * Request#query} cannot represent.
   */
  private static JsonNode fromQuery(Request request, String key, Shape shape) {
    var values =
        Splitter.onPattern("[?&]")
            .splitToStream(request.target())
            .filter(pair -> pair.startsWith(key + "="))
            .map(pair -> URLDecoder.decode(pair.substring(key.length() + 1), UTF_8))
            .toList();
    if (values.isEmpty()) {
      return JsonNodeFactory.instance.nullNode();
    }
    return shape.type().equals("list") ? Trees.of(values) : shape.parse(values.getLast());
  }

  private static JsonNode fromWire(Shape shape, JsonNode value) {
    if (!shape.type().equals("structure") || !value.isObject()) {
      return eachItem(shape, value, RestJsonProtocol::fromWire);
    }
    var structure = Trees.object();
    shape
        .members()
        .forEach(
            (name, member) -> {
              if (value.hasNonNull(member.wireName(name))) {
                structure.set(name, fromWire(member, value.path(member.wireName(name))));
              }
            });
    return structure;
  }

  @Override
  public Reply write(String action, Shape output, JsonNode result) {
    int status = http(action).path("responseCode").asInt(200);
    var body = status == 204 ? "" : toWire(output, result).toString();
    return Reply.of(status, "application/json", body);
  }

  private static JsonNode toWire(Shape shape, JsonNode value) {
    if (shape.type().equals("timestamp")
        && !shape.trait("timestampFormat").asText().equals("iso8601")) {
      return Trees.of(Instant.parse(value.asText()).getEpochSecond());
    }
    if (!shape.type().equals("structure")) {
      return eachItem(shape, value, RestJsonProtocol::toWire);
    }
    var structure = Trees.object();
    shape.forEachIn(
        value, (name, member, it) -> structure.set(member.wireName(name), toWire(member, it)));
    return structure;
  }

  private static JsonNode eachItem(
      Shape shape, JsonNode value, BiFunction<Shape, JsonNode, JsonNode> convert) {
    if (shape.type().equals("list") && value.isArray()) {
      var list = JsonNodeFactory.instance.arrayNode();
      value.forEach(item -> list.add(convert.apply(shape.part("member"), item)));
      return list;
    }
    if (shape.type().equals("map") && value.isObject()) {
      var map = Trees.object();
      value.forEachEntry((key, item) -> map.set(key, convert.apply(shape.part("value"), item)));
      return map;
    }
    return value;
  }

  @Override
  public Reply error(Refused refused) {
    var body = Trees.object().put("message", refused.words()).toString();
    return new Reply(
        refused.status(),
        Map.of(
            "content-type", List.of("application/json"),
            "x-amzn-errortype", List.of(refused.code())),
        ByteSource.wrap(body.getBytes(UTF_8)));
  }

  @Override
  public Refused invalid(String message) {
    return new Refused(400, "BadRequestException", message);
  }
}
