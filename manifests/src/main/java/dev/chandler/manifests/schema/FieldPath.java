package dev.chandler.manifests.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Splitter;
import dev.chandler.core.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A field of a spec, such as {@code deadLetter.maxReceiveCount}. A path through a list means that
 * field of each item, with or without {@code []}. A map's key may itself have dots.
 */
public record FieldPath(String text) {
  /** What a schema says of a path. */
  public sealed interface Declaration {}

  /** A field that the schema names. */
  public record Named(JsonNode schema) implements Declaration {}

  /** A key of a map, which may be anything. The schema is missing if the value may be too. */
  public record InMap(JsonNode schema) implements Declaration {}

  /** A field that does not exist. The message says what may have been meant. */
  public record Unknown(String message) implements Declaration {}

  /**
   * A value and its place, such as {@code spec.lifecycle[1].expireDays}.
   *
   * @param node missing if the map that would hold it is there, but it is not
   */
  public record Value(String field, JsonNode node) {
    /** The items of a list, or else this value alone. */
    public Stream<Value> items() {
      return node.isArray()
          ? IntStream.range(0, node.size())
              .mapToObj(i -> new Value(Problem.item(field, i), node.get(i)))
              .flatMap(Value::items)
          : Stream.of(this);
    }

    public boolean isSet() {
      return !node.isMissingNode() && !node.isNull();
    }
  }

  public FieldPath {
    text = text.replace("[]", "");
  }

  /** The field of the spec itself in which the path starts. */
  public String root() {
    return Splitter.on('.').splitToList(text).getFirst();
  }

  public boolean isWithin(String field) {
    return text.equals(field) || text.startsWith(field + ".");
  }

  public Declaration in(JsonNode specSchema) {
    var schema = specSchema;
    var walked = "";
    for (var step : Splitter.on('.').split(text)) {
      schema = itemOf(schema);
      if (schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
        return new InMap(MissingNode.getInstance());
      }
      if (schema.has("additionalProperties")) {
        var values = schema.get("additionalProperties");
        return new InMap(values.has("properties") ? MissingNode.getInstance() : values);
      }
      var known = schema.path("properties").propertyStream().map(Map.Entry::getKey).toList();
      if (!known.contains(step)) {
        return new Unknown(
            "has no field \""
                + Problem.child(walked, step)
                + "\""
                + (known.isEmpty() ? "" : Spelling.advice(step, known)));
      }
      schema = schema.path("properties").path(step);
      walked = Problem.child(walked, step);
    }
    return new Named(schema);
  }

  /** The schema of a list's items, or else the same schema. */
  public static JsonNode itemOf(JsonNode schema) {
    return schema.has("items") ? itemOf(schema.get("items")) : schema;
  }

  /** Each value that a spec has at this path. */
  public List<Value> valuesIn(JsonNode spec) {
    return find(new Value("spec", spec), text).toList();
  }

  private static Stream<Value> find(Value start, String path) {
    return start
        .items()
        .filter(it -> it.node().isObject())
        .flatMap(
            map -> {
              var own = new Value(Problem.child(map.field(), path), map.node().path(path));
              int dot = path.indexOf('.');
              if (dot < 0) {
                return Stream.of(own);
              }
              var key = path.substring(0, dot);
              var inner = new Value(Problem.child(map.field(), key), map.node().path(key));
              return Stream.concat(
                  Stream.of(own).filter(Value::isSet), find(inner, path.substring(dot + 1)));
            });
  }

  @Override
  public String toString() {
    return text;
  }
}
