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

/** Goes between bytes, JSON trees and Kubernetes' typed models. */
public final class Trees {
  /** Keeps every digit of a number. */
  public static final ObjectMapper JSON = exact(new JsonFactory());

  private Trees() {}

  static ObjectMapper exact(JsonFactory parsers) {
    return JsonMapper.builder(parsers)
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
        .build();
  }

  /** Loaded on first use, since a module that reads only trees never needs it. */
  private static final class Models {
    static final KubernetesSerialization SERIALIZATION =
        new KubernetesSerialization(
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES), false);
  }

  /** A typed copy. It may lack fields that the type does not know. */
  public static <T> T bind(JsonNode tree, Class<T> type) {
    return Models.SERIALIZATION.convertValue(tree, type);
  }

  /** A copy of a model, a map or a tree. */
  public static ObjectNode of(Object value) {
    return value instanceof ObjectNode tree
        ? tree.deepCopy()
        : parse(Models.SERIALIZATION.asJson(value));
  }

  /** One object, written as YAML or JSON. */
  public static ObjectNode ofYaml(String text) {
    return Models.SERIALIZATION.unmarshal("---\n" + text, ObjectNode.class);
  }

  /** One object, written as JSON. */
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
