package dev.chandler.manifests.document;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A parsed document.
 *
 * @param lines the line number of each field, by a path such as {@code spec.cors[0].origins}
 * @param leadingZeros the text of each number that was written with a leading zero, by its path
 */
public record Document(
    String file, JsonNode tree, Map<String, Integer> lines, Map<String, String> leadingZeros) {
  public Document(String file, JsonNode tree, Map<String, Integer> lines) {
    this(file, tree, lines, Map.of());
  }

  /**
   * An error at a field's line. If the field is missing, the line of its nearest existing parent is
   * used.
   */
  public InputError error(String field, String message) {
    return new InputError(file, lineOf(field), field, message);
  }

  public int lineOf(String field) {
    var line = lines.get(field);
    if (line != null || field.isEmpty()) {
      return requireNonNullElse(line, 0);
    }
    return lineOf(
        field.substring(0, Math.max(0, Math.max(field.lastIndexOf('.'), field.lastIndexOf('[')))));
  }

  /** The items of a list of objects, each as a document of its own. */
  public List<Document> items() {
    var inner = new HashMap<String, Map<String, Integer>>();
    lines.forEach(
        (path, line) -> {
          if (path.startsWith("items[")) {
            int end = path.indexOf(']') + 1;
            inner
                .computeIfAbsent(path.substring(0, end), _ -> new HashMap<>())
                .put(path.substring(Math.min(end + 1, path.length())), line);
          }
        });
    var items = tree.path("items");
    return IntStream.range(0, items.size())
        .mapToObj(
            i ->
                new Document(
                    file,
                    items.path(i),
                    inner.getOrDefault(Problem.item("items", i), Map.of("", lineOf("items")))))
        .toList();
  }
}
