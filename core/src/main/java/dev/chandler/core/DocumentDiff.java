package dev.chandler.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Streams;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows how two values differ, part by part, if they are too structured to read on one line. */
public final class DocumentDiff {
  private DocumentDiff() {}

  /**
   * The lines for two lists, two maps, two texts that hold JSON, or two texts of several lines.
   * There are none for other values.
   *
   * @param before as in an {@link Action.Difference}: JSON, or empty if it is not set
   */
  public static List<Line> between(String before, String after) {
    var was = document(Json.readOrMissing(before));
    var will = document(Json.readOrMissing(after));
    if (!(before.isEmpty() || was.isContainerNode())
        || !(after.isEmpty() || will.isContainerNode())
        || (was.isEmpty() && will.isEmpty())) {
      return List.of();
    }
    var lines = compare("", was, will).toList();
    return lines.isEmpty()
        ? List.of(new Line(Sign.KEPT, "the same content, written differently"))
        : lines;
  }

  private static JsonNode document(JsonNode value) {
    if (!value.isTextual()) {
      return value;
    }
    var inner = Json.readOrMissing(value.asText());
    if (inner.isContainerNode() || !value.asText().strip().contains("\n")) {
      return inner;
    }
    var lines = JsonNodeFactory.instance.arrayNode();
    value.asText().lines().forEach(lines::add);
    return lines;
  }

  private static Stream<Line> compare(String path, JsonNode before, JsonNode after) {
    if (before.equals(after)) {
      return Stream.empty();
    }
    if (!(before.isEmpty() && after.isEmpty())) {
      if (isObjectOrUnset(before) && isObjectOrUnset(after)) {
        return Stream.concat(before.propertyStream(), after.propertyStream())
            .map(Map.Entry::getKey)
            .distinct()
            .sorted()
            .flatMap(it -> compare(Problem.child(path, it), before.path(it), after.path(it)));
      }
      if (isListOrUnset(before) && isListOrUnset(after)) {
        return items(path, before, after);
      }
    }
    return Stream.concat(line(Sign.REMOVED, path, before), line(Sign.ADDED, path, after));
  }

  /** Items are matched by their content, so that one new item does not shift all the others. */
  private static Stream<Line> items(String path, JsonNode before, JsonNode after) {
    var removed = missingFrom(after, before);
    var added = missingFrom(before, after);
    if (removed.isEmpty() && added.isEmpty()) {
      return Stream.of(new Line(Sign.CHANGED, labelled(path, "the same items, in another order")));
    }
    if (removed.size() == added.size() && before.path(removed.getFirst()).isContainerNode()) {
      return Streams.zip(
              removed.stream(),
              added.stream(),
              (from, to) -> compare(Problem.item(path, to), before.path(from), after.path(to)))
          .flatMap(it -> it);
    }
    var unset = MissingNode.getInstance();
    return Stream.concat(
        removed.stream().flatMap(i -> compare(pathOf(path, before, i), before.path(i), unset)),
        added.stream().flatMap(i -> compare(pathOf(path, after, i), unset, after.path(i))));
  }

  private static String pathOf(String path, JsonNode list, int index) {
    return list.path(index).isContainerNode() ? Problem.item(path, index) : path;
  }

  /** The indexes of the items of a list that the other does not have, or not as often. */
  private static List<Integer> missingFrom(JsonNode other, JsonNode list) {
    var unmatched = HashMultiset.create(other);
    return IntStream.range(0, list.size())
        .filter(i -> !unmatched.remove(list.path(i)))
        .boxed()
        .toList();
  }

  private static Stream<Line> line(Sign sign, String path, JsonNode value) {
    var text = path.isEmpty() && value.isTextual() ? value.asText() : value.toString();
    return value.isMissingNode() ? Stream.empty() : Stream.of(new Line(sign, labelled(path, text)));
  }

  private static String labelled(String path, String text) {
    return path.isEmpty() ? text : path + ": " + text;
  }

  private static boolean isObjectOrUnset(JsonNode value) {
    return value.isObject() || value.isMissingNode();
  }

  private static boolean isListOrUnset(JsonNode value) {
    return value.isArray() || value.isMissingNode();
  }
}
