package dev.chandler.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** A type in an API model, together with the member that refers to the type. */
record Shape(JsonNode shapes, JsonNode reference) {
  /** Returns a trait. The member's own traits take precedence over those of its type. */
  JsonNode trait(String name) {
    return reference.has(name)
        ? reference.path(name)
        : shapes.path(reference.path("shape").asText()).path(name);
  }

  String type() {
    return trait("type").asText("structure");
  }

  String wireName(String otherwise) {
    return reference.path("locationName").asText(otherwise);
  }

  /** A list's {@code member}, or a map's {@code key} or {@code value}. */
  Shape part(String name) {
    return new Shape(shapes, trait(name));
  }

  Map<String, Shape> members() {
    var members = new LinkedHashMap<String, Shape>();
    trait("members")
        .properties()
        .forEach(member -> members.put(member.getKey(), new Shape(shapes, member.getValue())));
    return members;
  }

  /** Visits each member that has a value in the structure. Names are matched ignoring case. */
  void forEachIn(JsonNode structure, Visitor visitor) {
    var values = new TreeMap<String, JsonNode>(String.CASE_INSENSITIVE_ORDER);
    structure.properties().forEach(field -> values.put(field.getKey(), field.getValue()));
    members()
        .forEach(
            (name, member) -> {
              var value = values.get(name);
              if (value != null && !value.isNull() && !value.isMissingNode()) {
                visitor.visit(name, member, value);
              }
            });
  }

  interface Visitor {
    void visit(String name, Shape member, JsonNode value);
  }

  /** Parses text as this type. Invalid text stays text, so that {@link Constraints} rejects it. */
  JsonNode parse(String text) {
    var nodes = JsonNodeFactory.instance;
    JsonNode parsed =
        switch (type()) {
          case "integer", "long" -> nodes.numberNode(Longs.tryParse(text));
          case "double", "float" -> nodes.numberNode(Doubles.tryParse(text));
          case "boolean" ->
              text.matches("(?i)true|false")
                  ? nodes.booleanNode(Boolean.parseBoolean(text))
                  : nodes.nullNode();
          default -> nodes.nullNode();
        };
    return parsed.isNull() ? nodes.textNode(text) : parsed;
  }
}
