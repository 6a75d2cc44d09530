package dev.chandler.manifests.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** Builds one document from a YAML parser's events, with its lines, anchors and merge keys. */
final class YamlTree {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final String file;
  private final int firstLine;
  private final Iterator<Event> events;
  private final Function<ScalarEvent, JsonNode> scalars;
  private final List<InputError> errors;
  private final Map<String, Integer> lines = new HashMap<>();
  private final Map<String, JsonNode> anchors = new HashMap<>();
  private final Map<String, String> leadingZeros = new LinkedHashMap<>();
  private int aliasedValues;

  /** Thrown to stop reading a document, after its error has been recorded. */
  private static final class Abandoned extends RuntimeException {}

  private YamlTree(
      String file,
      int firstLine,
      Iterator<Event> events,
      Function<ScalarEvent, JsonNode> scalars,
      List<InputError> errors) {
    this.file = file;
    this.firstLine = firstLine;
    this.events = events;
    this.scalars = scalars;
    this.errors = errors;
  }

  static List<Document> build(
      String file,
      int firstLine,
      Iterator<Event> events,
      Function<ScalarEvent, JsonNode> scalars,
      List<InputError> errors) {
    var documents = new ArrayList<Document>();
    try {
      while (events.hasNext()) {
        if (events.next() instanceof NodeEvent root) {
          var tree = new YamlTree(file, firstLine, events, scalars, errors);
          documents.add(
              new Document(
                  file,
                  tree.value(root, "", 1),
                  tree.lines,
                  tree.leadingZeros,
                  Map.of(),
                  List.of()));
        }
      }
      return documents;
    } catch (Abandoned e) {
      return List.of();
    }
  }

  private JsonNode value(NodeEvent event, String path, int depth) {
    lines.putIfAbsent(path, line(event));
    if (depth > Limits.DEPTH) {
      throw abandon(event, "", Limits.TOO_DEEP);
    }
    if (event instanceof AliasEvent alias) {
      var anchored = anchors.get(alias.getAlias().getValue());
      if (anchored == null) {
        throw abandon(
            event, path, "*" + alias.getAlias() + " has no anchor before it in this document");
      }
      count(anchored, event, depth);
      return anchored.deepCopy();
    }
    var value =
        switch (event) {
          case ScalarEvent scalar -> scalar(scalar, path);
          case MappingStartEvent _ -> mapping(path, depth);
          default -> sequence(path, depth);
        };
    event.getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), value));
    return value;
  }

  private JsonNode scalar(ScalarEvent scalar, String path) {
    var value = scalars.apply(scalar);
    if (Scalars.hasLeadingZero(scalar, value)) {
      leadingZeros.put(path, scalar.getValue());
    }
    return value;
  }

  private JsonNode sequence(String path, int depth) {
    var list = NODES.arrayNode();
    for (var event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
      list.add(value((NodeEvent) event, Problem.item(path, list.size()), depth + 1));
    }
    return list;
  }

  private JsonNode mapping(String path, int depth) {
    var own = NODES.objectNode();
    var merged = NODES.objectNode();
    for (var event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
      var name = key(event, path, depth);
      var field = Problem.child(path, name);
      var first = lines.put(field, line(event));
      if (own.has(name)) {
        errors.add(
            new InputError(file, line(event), field, "duplicate key; it is also on line " + first));
      }
      var value = value((NodeEvent) events.next(), field, depth + 1);
      if (name.equals("<<") && event instanceof ScalarEvent scalar && scalar.isPlain()) {
        merge(value, merged, event, field);
      } else {
        own.set(name, value);
      }
    }
    return merged.setAll(own);
  }

  private String key(Event event, String path, int depth) {
    var key = value((NodeEvent) event, path, depth + 1);
    // A key is kept as it was written, so a leading zero in it is no error.
    leadingZeros.remove(path);
    if (key.isContainerNode()) {
      throw abandon(
          event,
          path,
          "a key must be text, not a map or a list. Is this a template that was not filled in?");
    }
    return event instanceof ScalarEvent scalar ? scalar.getValue() : key.asText();
  }

  private void merge(JsonNode source, ObjectNode into, Event event, String field) {
    for (var map : source.isArray() ? source : List.of(source)) {
      if (!map.isObject()) {
        throw abandon(event, field, "can merge only a map or a list of maps");
      }
      map.forEachEntry(into::putIfAbsent);
    }
  }

  private void count(JsonNode aliased, Event event, int depth) {
    if (++aliasedValues > Limits.ALIASED_VALUES) {
      throw abandon(
          event, "", "has aliases that stand for more than " + Limits.ALIASED_VALUES + " values");
    }
    if (depth > Limits.DEPTH) {
      throw abandon(event, "", Limits.TOO_DEEP);
    }
    aliased.forEach(child -> count(child, event, depth + 1));
  }

  private Abandoned abandon(Event event, String field, String message) {
    errors.add(new InputError(file, line(event), field, message));
    return new Abandoned();
  }

  private int line(Event event) {
    return firstLine + event.getStartMark().map(Mark::getLine).orElse(0);
  }
}
