package dev.chandler.operator.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.chandler.api.Annotations;
import dev.chandler.core.Json;
import dev.chandler.reconciler.history.Stamps;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Set;

/**
 * As much of an AdmissionReview as is needed to say who asked. The review is read as a stream, so
 * that no object is too large or too deeply nested to be stamped.
 */
record ObjectWrite(JsonNode request) {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** The maps to look into, and the values to keep. Within a review, no name has two meanings. */
  private static final Set<String> MAPS =
      Set.of("request", "userInfo", "object", "oldObject", "metadata", "annotations");

  private static final Set<String> VALUES =
      Set.of(
          "uid",
          "operation",
          "dryRun",
          "username",
          "kind",
          "name",
          "namespace",
          "generation",
          "creationTimestamp",
          Annotations.ASKED_BY);

  private static final int DEEPEST_MAP = 4;

  static ObjectWrite read(InputStream review) throws IOException {
    try (var parser = JSON.createParser(review)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("An AdmissionReview is a JSON object");
      }
      return new ObjectWrite(map(parser, 0).path("request"));
    }
  }

  private static ObjectNode map(JsonParser parser, int depth) throws IOException {
    var map = JsonNodeFactory.instance.objectNode();
    for (var key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      var token = parser.nextToken();
      if (token == JsonToken.START_OBJECT && MAPS.contains(key) && depth < DEEPEST_MAP) {
        map.set(key, map(parser, depth + 1));
      } else if (token == JsonToken.START_OBJECT && key.equals("spec")) {
        map.put(key, digest(parser));
      } else if (token.isScalarValue()
          && token != JsonToken.VALUE_NULL
          && (VALUES.contains(key) || Stamps.REQUESTS.contains(key))) {
        map.put(key, parser.getText());
      } else {
        parser.skipChildren();
      }
    }
    return map;
  }

  /** The API server sorts the keys of each map, so equal specs have equal digests. */
  private static String digest(JsonParser parser) throws IOException {
    var digest = Hashing.sha256().newHasher();
    for (int depth = 1; depth > 0; ) {
      var token = parser.nextToken();
      var text = parser.getText();
      digest.putInt(token.id()).putInt(text.length()).putString(text, UTF_8);
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    }
    return digest.hash().toString();
  }

  /** The id of the review, which the answer must repeat. */
  String uid() {
    return request.path("uid").asText();
  }

  String user() {
    return request.at("/userInfo/username").asText();
  }

  boolean isDryRun() {
    return request.path("dryRun").asBoolean();
  }

  String oldKind() {
    return request.at("/oldObject/kind").asText();
  }

  /** Empty for a deletion. */
  Optional<ObjectMeta> sent() {
    return metadata("object");
  }

  /** Empty for a creation. */
  Optional<ObjectMeta> old() {
    return metadata("oldObject");
  }

  boolean sentAnnotations() {
    return request.at("/object/metadata").has("annotations");
  }

  boolean changesSpec() {
    return !request.at("/object/spec").equals(request.at("/oldObject/spec"));
  }

  private Optional<ObjectMeta> metadata(String which) {
    return Optional.of(request.path(which).path("metadata"))
        .filter(JsonNode::isObject)
        .map(it -> Json.convert(it, ObjectMeta.class))
        .map(it -> it.edit().withNamespace(request.path("namespace").asText()).build());
  }
}
