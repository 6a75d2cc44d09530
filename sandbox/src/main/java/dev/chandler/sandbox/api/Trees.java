package dev.chandler.sandbox.api;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Converts between JSON trees and Java's values. */
public final class Trees {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .findAndAddModules()
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .build();

  private Trees() {}

  public static ObjectNode object() {
    return JSON.createObjectNode();
  }

  /** Converts a value to a new tree, in which each {@code Instant} is ISO 8601 text. */
  public static JsonNode of(Object value) {
    return JSON.valueToTree(value);
  }

  /** Converts a tree to a record. Members are matched to fields by name, ignoring case. */
  public static <T> T as(JsonNode tree, Class<T> type) {
    return JSON.convertValue(tree, type);
  }

  /** Returns the items of a JSON array as strings, or an empty list if the node is missing. */
  public static List<String> strings(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }
}
