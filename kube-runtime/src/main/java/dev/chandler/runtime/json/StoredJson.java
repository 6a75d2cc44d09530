package dev.chandler.runtime.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON of objects that the API server has stored. The API server accepts 10,000 levels of
 * nesting and keys of any length. Jackson refuses such JSON, and code that walks the tree would
 * overflow its stack. So this class leaves out whatever exceeds its limits, and adds the field
 * {@link #UNREADABLE} to the object's metadata.
 */
public final class StoredJson {
  /**
   * The metadata field that says what was left out. The API server stores no such field, so a user
   * cannot forge it.
   */
  public static final String UNREADABLE = "chandler.dev/unreadable";

  private static final int MAX_DEPTH = 256;

  /** This limit also bounds the table in which Jackson caches the keys that it has seen. */
  private static final int MAX_KEY_LENGTH = 1024;

  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final int MAX_REVIEW_DEPTH = 1000;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final JsonFactory ANY = withAnyKeys(Integer.MAX_VALUE, Integer.MAX_VALUE);
  private static final ObjectMapper USUAL_REVIEW = Trees.exact(withinLimits());
  private static final ObjectMapper ANY_REVIEW =
      Trees.exact(withAnyKeys(MAX_REVIEW_DEPTH, MAX_NUMBER_LENGTH));

  private final JsonParser parser;
  private final List<String> path = new ArrayList<>();
  private @Nullable String omission;
  private boolean lacksManagedFields;

  private StoredJson(JsonParser parser) {
    this.parser = parser;
  }

  /** Returns a factory whose parsers throw on any JSON that this class would leave out. */
  static JsonFactory withinLimits() {
    return JsonFactory.builder()
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MAX_DEPTH)
                .maxNameLength(MAX_KEY_LENGTH)
                .build())
        .build();
  }

  private static JsonFactory withAnyKeys(int depth, int numberLength) {
    return JsonFactory.builder()
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(depth)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNumberLength(numberLength)
                .build())
        .build();
  }

  /**
   * Reads an AdmissionReview. A policy must see the whole object, so this method throws rather than
   * leave anything out.
   */
  public static JsonNode review(byte[] body, int length) throws IOException {
    try {
      return USUAL_REVIEW.readTree(body, 0, length);
    } catch (StreamConstraintsException unusual) {
      return ANY_REVIEW.readTree(body, 0, length);
    }
  }

  /** Reads a single object. */
  public static ObjectNode object(String json) {
    try (var parser = start(json)) {
      return new StoredJson(parser).whole();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a list with its {@code items}, or a watch event with its {@code object}. */
  public static ObjectNode envelope(String json) {
    try (var parser = start(json)) {
      var envelope = NODES.objectNode();
      for (var key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        var token = parser.nextToken();
        if (key.equals("items") && token == JsonToken.START_ARRAY) {
          var items = envelope.putArray(key);
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            items.add(new StoredJson(parser).whole());
          }
        } else {
          var reader = new StoredJson(parser);
          envelope.set(key, token == JsonToken.START_OBJECT ? reader.whole() : reader.value(1));
        }
      }
      return envelope;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonParser start(String json) throws IOException {
    var parser = ANY.createParser(json);
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw new IOException("The API server's answer is not a JSON object");
    }
    return parser;
  }

  /** Marks an object as unreadable. If it is already marked, the first reason is kept. */
  static void mark(ObjectNode object, String why) {
    object.withObjectProperty("metadata").putIfAbsent(UNREADABLE, NODES.textNode(why));
  }

  private ObjectNode whole() throws IOException {
    var object = map(1);
    if (lacksManagedFields) {
      // An update without managedFields leaves the stored managedFields unchanged.
      object.withObjectProperty("metadata").remove("managedFields");
    }
    if (omission != null) {
      mark(object, omission);
    }
    return object;
  }

  private JsonNode value(int depth) throws IOException {
    if (parser.currentToken().isStructStart() && depth > MAX_DEPTH) {
      return omit("is nested more than " + MAX_DEPTH + " levels deep");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> map(depth);
      case START_ARRAY -> list(depth);
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number();
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  private ObjectNode map(int depth) throws IOException {
    var map = NODES.objectNode();
    for (var key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      if (key.length() > MAX_KEY_LENGTH) {
        omit("has a key of more than " + MAX_KEY_LENGTH + " characters");
      } else {
        path.add(key);
        map.set(key, value(depth + 1));
        path.removeLast();
      }
    }
    return map;
  }

  private JsonNode list(int depth) throws IOException {
    var list = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      list.add(value(depth + 1));
    }
    return list;
  }

  /**
   * Reads a number. A few built-in Kubernetes types store a number as it was sent, so it may have
   * any number of digits and any exponent.
   */
  private JsonNode number() throws IOException {
    if (parser.getTextLength() > MAX_NUMBER_LENGTH) {
      return omit("has a number of more than " + MAX_NUMBER_LENGTH + " digits");
    }
    try {
      if (parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
        return NODES.numberNode(new BigDecimal(parser.getText()));
      }
      return switch (parser.getNumberType()) {
        case INT -> NODES.numberNode(parser.getIntValue());
        case LONG -> NODES.numberNode(parser.getLongValue());
        default -> NODES.numberNode(parser.getBigIntegerValue());
      };
    } catch (NumberFormatException e) {
      return omit("has a number that is out of range");
    }
  }

  private JsonNode omit(String why) throws IOException {
    parser.skipChildren();
    var field = String.join(".", path.subList(0, Math.min(2, path.size())));
    if (field.equals("metadata.managedFields")) {
      lacksManagedFields = true;
    } else if (omission == null) {
      omission = field + ": " + why;
    }
    return NODES.nullNode();
  }
}
