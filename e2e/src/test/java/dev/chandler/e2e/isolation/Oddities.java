package dev.chandler.e2e.isolation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.List;
import java.util.Random;

/** Seeded objects at the edges of what the API server stores. It refuses some of them. */
final class Oddities {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final List<String> TEXTS =
      List.of("a", "", "a/b", "\u001b]0;x\u0007\u009b", "\0", "9".repeat(40), "x".repeat(60_000));
  private static final List<String> NUMBERS =
      List.of("0", "-1", "1.0", "2147483648", "9223372036854775807", "-9223372036854775808");

  private final Random random;

  Oddities(long seed) {
    random = new Random(seed);
  }

  static String nested(int depth) {
    return "[".repeat(depth) + "]".repeat(depth);
  }

  /** A value of a CRD's schema. Few optional fields are set, or next to none would be stored. */
  JsonNode of(JsonNode schema) {
    if (schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
      return JSON.objectNode().set(key(), anything());
    }
    if (schema.has("enum")) {
      return pick(schema.get("enum").valueStream().toList());
    }
    return switch (schema.path("type").asText()) {
      case "object" -> object(schema);
      case "array" ->
          JSON.arrayNode().add(random.nextInt(20) == 0 ? JSON.nullNode() : of(schema.get("items")));
      case "integer" -> schema.has("maximum") ? schema.get("maximum") : raw(pick(NUMBERS));
      case "boolean" -> JSON.booleanNode(random.nextBoolean());
      default -> JSON.textNode(schema.has("pattern") ? "a" : pick(TEXTS));
    };
  }

  private JsonNode object(JsonNode schema) {
    var object = JSON.objectNode();
    if (schema.has("additionalProperties")) {
      return object.set(key(), of(schema.get("additionalProperties")));
    }
    var required = schema.path("required").valueStream().map(JsonNode::asText).toList();
    var fields = schema.path("properties");
    fields.forEachEntry(
        (name, field) -> {
          var isFree = field.has("x-kubernetes-preserve-unknown-fields");
          if (required.contains(name) || random.nextInt(isFree ? 3 : fields.size() + 1) < 2) {
            object.set(name, of(field));
          }
        });
    return object;
  }

  /** Metadata that any type can have, since a client may write managedFields itself. */
  ObjectNode metadata(String name, String apiVersion) {
    var metadata = JSON.objectNode().put("name", name);
    metadata.putObject("annotations").put("odd", pick(TEXTS));
    var depth = pick(List.of(1, 300, 1100));
    metadata
        .putArray("managedFields")
        .addObject()
        .put("manager", "odd")
        .put("operation", "Apply")
        .put("apiVersion", apiVersion)
        .put("fieldsType", "FieldsV1")
        .set(
            "fieldsV1",
            raw("{\"f:a\":".repeat(depth) + "{\"f:" + key() + "\":{}}" + "}".repeat(depth)));
    return metadata;
  }

  /** A pod's spec, which no scheduler takes. */
  ObjectNode podSpec() {
    var spec = JSON.objectNode().put("schedulerName", "none");
    spec.put("terminationGracePeriodSeconds", pick(List.of(0L, Long.MAX_VALUE)));
    var container = spec.putArray("containers").addObject().put("name", "app").put("image", "app");
    container.withObject("/resources/limits").put("memory", pick(List.of("1n", "1e100", "8Ei")));
    spec.putArray("volumes")
        .addObject()
        .put("name", "v")
        .putObject("csi")
        .put("driver", "d")
        .putObject("volumeAttributes")
        .put(key(), pick(TEXTS));
    return spec;
  }

  private JsonNode anything() {
    return raw(
        pick(
            List.of(
                nested(pick(List.of(200, 998, 1100, 9000))),
                "{\"a\":".repeat(1100) + "1" + "}".repeat(1100),
                "[null, {\"a\": null}]",
                "1e308",
                "9".repeat(300),
                pick(NUMBERS))));
  }

  private String key() {
    return "k".repeat(pick(List.of(1, 2000, 50_001)));
  }

  private static JsonNode raw(String json) {
    return JSON.rawValueNode(new RawValue(json));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
