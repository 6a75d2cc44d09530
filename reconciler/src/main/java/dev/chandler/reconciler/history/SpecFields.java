package dev.chandler.reconciler.history;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Action;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Problem;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Turns a spec into fields that can be stored and compared. A value that is secret or too long is
 * stored as what may be shown of it, and then a line with a keyed digest. So a change to it is
 * seen, and nobody can test a guess of it.
 */
record SpecFields(LedgerKey key) {
  private static final String ROOT = "spec";
  private static final String TOO_LARGE = "(too large to show)";
  private static final int MOST_CHARACTERS = 24 << 10;
  private static final int LONGEST_PATH = 200;
  private static final int DIGEST_LENGTH = 16;

  Map<String, String> of(Object spec) {
    var tree = Json.convert(spec, JsonNode.class);
    var fields = new TreeMap<String, String>();
    var parts =
        tree.propertyStream()
            .map(it -> Map.entry(it.getKey(), stored(it.getKey(), it.getValue())))
            .sorted(Comparator.comparingInt(it -> size(it.getValue())))
            .toList();
    // Small parts go first, so that a large one cannot hide a change to another.
    for (var part : parts) {
      var fits = size(fields) + size(part.getValue()) <= MOST_CHARACTERS;
      fields.putAll(fits ? part.getValue() : asOne(part.getKey(), tree.path(part.getKey())));
    }
    return fields;
  }

  private Map<String, String> stored(String name, JsonNode part) {
    // Its paths may take a hundred times the room of its text.
    if (part.toString().length() > MOST_CHARACTERS * 2) {
      return asOne(name, part);
    }
    var stored = new TreeMap<String, String>();
    forEachLeaf(
        Problem.child(ROOT, name),
        part,
        (path, value) -> {
          var text = value.toString();
          var shown =
              isMasked(path) ? Action.Difference.MASK : Bounds.cut(SecretRules.withoutLogins(text));
          stored.put(path, shown.equals(text) ? text : withDigest(shown, path + "=" + text));
        });
    return stored;
  }

  private Map<String, String> asOne(String name, JsonNode part) {
    return Map.of(Problem.child(ROOT, name), withDigest(TOO_LARGE, part.toString()));
  }

  /** What lies below a path that is too long has not been looked at. */
  private static boolean isMasked(String path) {
    return path.length() > LONGEST_PATH || SecretRules.isSecretInSpec(path);
  }

  private String withDigest(String shown, String whole) {
    return shown + "\n" + key.sign("history/" + whole).substring(0, DIGEST_LENGTH);
  }

  private static int size(Map<String, String> fields) {
    return fields.entrySet().stream()
        .mapToInt(it -> it.getKey().length() + it.getValue().length())
        .sum();
  }

  /** The texts that a history never shows. */
  static Set<String> maskedValues(JsonNode spec) {
    var found = new HashSet<String>();
    forEachLeaf(
        ROOT,
        spec,
        (path, value) ->
            (value.isArray() ? value.valueStream() : Stream.of(value))
                .map(JsonNode::asText)
                .filter(it -> !it.isEmpty() && isMasked(path))
                .forEach(found::add));
    return found;
  }

  /**
   * The fields that differ. Those in the parts with the fewest changes come first, since the last
   * are left out of an entry that is too large.
   */
  static List<HistoryEntry.Field> changes(Map<String, String> before, Map<String, String> after) {
    var paths =
        Sets.union(before.keySet(), after.keySet()).stream()
            .filter(it -> !before.getOrDefault(it, "").equals(after.getOrDefault(it, "")))
            .toList();
    var counts = paths.stream().collect(groupingBy(SpecFields::partOf, counting()));
    return paths.stream()
        .sorted(
            Comparator.comparing((String it) -> counts.getOrDefault(partOf(it), 0L))
                .thenComparing(Comparator.naturalOrder()))
        .map(it -> new HistoryEntry.Field(Bounds.cut(it), shown(before, it), shown(after, it)))
        .toList();
  }

  private static String partOf(String path) {
    int end = CharMatcher.anyOf(".[").indexIn(path, ROOT.length() + 1);
    return end < 0 ? path : path.substring(0, end);
  }

  private static String shown(Map<String, String> fields, String path) {
    return fields.getOrDefault(path, "").lines().findFirst().orElse("");
  }

  /** A list of plain values is one field. So is an empty map, which as a selector means all. */
  private static void forEachLeaf(String path, JsonNode node, BiConsumer<String, JsonNode> action) {
    if (path.length() > LONGEST_PATH) {
      action.accept(path, node);
    } else if (node.isObject() && !node.isEmpty()) {
      node.forEachEntry((name, child) -> forEachLeaf(Problem.child(path, name), child, action));
    } else if (node.isArray() && node.valueStream().anyMatch(JsonNode::isContainerNode)) {
      for (int i = 0; i < node.size(); i++) {
        forEachLeaf(Problem.item(path, i), node.path(i), action);
      }
    } else {
      action.accept(path, node);
    }
  }
}
