package dev.chandler.runtime.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.UncheckedIOException;

/** Converts between bytes, JSON trees and Kubernetes model classes. */
public final class Trees {
  /** A mapper that keeps every digit of a number. */
  public static final ObjectMapper JSON = exact(new JsonFactory());

  private Trees() {}

  static ObjectMapper exact(JsonFactory parsers) {
    return JsonMapper.builder(parsers)
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
        .build();
  }

  /** Loaded on first use, because a policy module that reads only JSON trees never needs it. */
  private static final class Models {
    static final KubernetesSerialization SERIALIZATION =
        new KubernetesSerialization(
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES), false);
  }

  /** Converts a tree to a model object. Fields that the model class does not know may be lost. */
  public static <T> T bind(JsonNode tree, Class<T> type) {
    return Models.SERIALIZATION.convertValue(tree, type);
  }

  /** Copies a model object, a map or a tree into a new tree. */
  public static ObjectNode of(Object value) {
    return value instanceof ObjectNode tree
        ? tree.deepCopy()
        : parse(Models.SERIALIZATION.asJson(value));
  }

  /** Parses one object from YAML or JSON. */
  public static ObjectNode ofYaml(String text) {
    return Models.SERIALIZATION.unmarshal("---\n" + text, ObjectNode.class);
  }

  /** Parses one object from JSON. */
  public static ObjectNode parse(String text) {
    try {
      return JSON.readValue(text, ObjectNode.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] bytes(JsonNode tree) {
    try {
      return JSON.writeValueAsBytes(tree);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
