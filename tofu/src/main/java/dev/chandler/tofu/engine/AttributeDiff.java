package dev.chandler.tofu.engine;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.core.Action;
import dev.chandler.core.DocumentDiff;
import dev.chandler.core.Review;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values that differ across one resource change in {@code tofu show -json}, leaf by leaf. */
final class AttributeDiff {
  private static final String UNKNOWN = "(known after apply)";
  private static final int MAX_VALUE_LENGTH = 2000;

  private AttributeDiff() {}

  static List<Action.Difference> of(JsonNode change) {
    var before = leaves(change.path("before"));
    var after = leaves(change.path("after"));
    var secret = secret(change);
    var unknown = unknown(change);
    var forcing =
        change.path("replace_paths").valueStream().map(AttributeDiff::path).collect(toSet());
    var differences = new ArrayList<Action.Difference>();
    for (var field : new TreeSet<>(Sets.union(before.keySet(), after.keySet()))) {
      var was = before.getOrDefault(field, "");
      var will = isUnder(field, unknown) ? UNKNOWN : after.getOrDefault(field, "");
      var forces = isUnder(field, forcing);
      // tags_all only repeats tags, and a value that the cloud will compute is not a change that
      // anyone asked for.
      if (!was.equals(will)
          && !isUnder(field, Set.of("tags_all"))
          && (forces || !will.equals(UNKNOWN))) {
        var hidden = isUnder(field, secret);
        differences.add(
            new Action.Difference(field, show(was, hidden), show(will, hidden), forces));
      }
    }
    return differences;
  }

  /** The paths of the values that are known only after the apply. */
  static Set<String> unknown(JsonNode change) {
    return marked(change.path("after_unknown"));
  }

  private static Set<String> secret(JsonNode change) {
    return Sets.union(
        marked(change.path("before_sensitive")), marked(change.path("after_sensitive")));
  }

  /**
   * Whether a secret may be in what is written about a field. If the resource has no such field,
   * that may come from any of its attributes.
   */
  static boolean hasSecretIn(JsonNode change, String field) {
    var attribute = field.replaceFirst("(?s)[.\\[].*", "");
    var isAttribute =
        Stream.of("before", "after", "after_unknown")
            .anyMatch(it -> change.path(it).has(attribute));
    return secret(change).stream()
        .anyMatch(it -> !isAttribute || it.isEmpty() || isUnder(it, Set.of(attribute)));
  }

  /** How a document changes, if it is too long for its difference to have all of it. */
  static Optional<Review.Detail> ofCutDocument(JsonNode change, Action.Difference difference) {
    if (Math.max(difference.before().length(), difference.after().length()) < MAX_VALUE_LENGTH
        || difference.after().equals(UNKNOWN)) {
      return Optional.empty();
    }
    var field = difference.field();
    var lines =
        DocumentDiff.between(
            leaves(change.path("before")).getOrDefault(field, ""),
            leaves(change.path("after")).getOrDefault(field, ""));
    return Optional.of(new Review.Detail(field, Set.of(), lines));
  }

  private static String show(String value, boolean hidden) {
    return hidden && !value.isEmpty()
        ? Action.Difference.MASK
        : Ascii.truncate(value, MAX_VALUE_LENGTH, "...");
  }

  private static boolean isUnder(String field, Set<String> paths) {
    return paths.stream()
        .anyMatch(
            path ->
                path.isEmpty()
                    || field.equals(path)
                    || field.startsWith(path + ".")
                    || field.startsWith(path + "["));
  }

  /** The paths that are true in a tree of booleans, such as {@code after_sensitive}. */
  private static Set<String> marked(JsonNode marks) {
    return Maps.filterValues(leaves(marks), "true"::equals).keySet();
  }

  private static Map<String, String> leaves(JsonNode root) {
    var leaves = new HashMap<String, String>();
    collect("", root, leaves);
    return leaves;
  }

  private static void collect(String path, JsonNode node, Map<String, String> leaves) {
    if (node.isObject()) {
      node.forEachEntry(
          (key, child) -> collect(path.isEmpty() ? key : path + "." + key, child, leaves));
    } else if (node.isArray()) {
      IntStream.range(0, node.size())
          .forEach(i -> collect(path + "[" + i + "]", node.path(i), leaves));
    } else if (!node.asText("").isEmpty()) {
      leaves.put(path, node.toString());
    }
  }

  private static String path(JsonNode steps) {
    return steps
        .valueStream()
        .map(step -> step.isNumber() ? "[" + step + "]" : "." + step.asText())
        .collect(joining())
        .substring(1);
  }
}
