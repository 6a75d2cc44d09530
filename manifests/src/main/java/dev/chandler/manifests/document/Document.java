package dev.chandler.manifests.document;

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
 * @param files the file of each field that may be in another than {@code file}, as a patch's is
 * @param formerNames the names that its object had before kustomize renamed it
 */
public record Document(
    String file,
    JsonNode tree,
    Map<String, Integer> lines,
    Map<String, String> leadingZeros,
    Map<String, String> files,
    List<String> formerNames) {
  public Document(String file, JsonNode tree, Map<String, Integer> lines) {
    this(file, tree, lines, Map.of(), Map.of(), List.of());
  }

  /**
   * An error at a field's line. If the field is missing, the line of its nearest existing parent is
   * used.
   */
  public InputError error(String field, String message) {
    return new InputError(fileOf(field), lineOf(field), field, message);
  }

  public int lineOf(String field) {
    return lines.getOrDefault(nearest(field), 0);
  }

  /** A field's place, as {@code file:line}. */
  public String placeOf(String field) {
    return fileOf(field) + ":" + lineOf(field);
  }

  private String fileOf(String field) {
    return files.getOrDefault(nearest(field), file);
  }

  private String nearest(String field) {
    if (lines.containsKey(field) || field.isEmpty()) {
      return field;
    }
    return nearest(
        field.substring(0, Math.max(0, Math.max(field.lastIndexOf('.'), field.lastIndexOf('[')))));
  }

  /** This document, or the objects in it if it is a {@code List}. An empty document has none. */
  public List<Document> objects() {
    if (tree.path("kind").asText().endsWith("List")
        && (tree.path("items").isArray() || tree.path("items").isNull())) {
      return items().stream().flatMap(it -> it.objects().stream()).toList();
    }
    return tree.isNull() ? List.of() : List.of(this);
  }

  /** The items of a list of objects, each as a document of its own. */
  private List<Document> items() {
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
