package dev.chandler.manifests.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.chandler.core.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one or more JSON values. A YAML parser would refuse the tabs that JSON allows. */
final class JsonReader {
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxNestingDepth(Limits.DEPTH).build())
              .build());

  private final String file;
  private final JsonParser parser;
  private final List<InputError> errors;
  private final Map<String, Integer> lines = new HashMap<>();

  private JsonReader(String file, JsonParser parser, List<InputError> errors) {
    this.file = file;
    this.parser = parser;
    this.errors = errors;
  }

  /** Reads the file's documents. Empty if the text is not JSON. */
  static Optional<List<Document>> read(SourceFile source, List<InputError> errors) {
    try (var parser = JSON.createParser(source.text())) {
      try {
        var documents = new ArrayList<Document>();
        while (parser.nextToken() != null) {
          var reader = new JsonReader(source.name(), parser, errors);
          documents.add(new Document(source.name(), reader.value(""), reader.lines));
        }
        return Optional.of(documents);
      } catch (JsonProcessingException e) {
        var message =
            parser.getParsingContext().getNestingDepth() > Limits.DEPTH
                ? Limits.TOO_DEEP
                : "is not valid JSON: "
                    + e.getOriginalMessage()
                        .replaceAll(
                            " \\(start marker at .*|[:(] ?(enable|not recognized as one since|consider enabling) .*",
                            "");
        errors.add(
            new InputError(source.name(), parser.currentLocation().getLineNr(), "", message));
        return Optional.empty();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode value(String path) throws IOException {
    lines.putIfAbsent(path, line());
    if (parser.isExpectedStartObjectToken()) {
      return object(path);
    }
    if (!parser.isExpectedStartArrayToken()) {
      return parser.currentToken() == JsonToken.VALUE_NULL
          ? NullNode.instance
          : parser.readValueAsTree();
    }
    var list = JSON.createArrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      list.add(value(Problem.item(path, list.size())));
    }
    return list;
  }

  private JsonNode object(String path) throws IOException {
    var object = JSON.createObjectNode();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      var key = parser.currentName();
      var field = Problem.child(path, key);
      var first = lines.put(field, line());
      if (object.has(key)) {
        errors.add(
            new InputError(file, line(), field, "duplicate key; it is also on line " + first));
      }
      parser.nextToken();
      object.set(key, value(field));
    }
    return object;
  }

  private int line() {
    return parser.currentTokenLocation().getLineNr();
  }
}
