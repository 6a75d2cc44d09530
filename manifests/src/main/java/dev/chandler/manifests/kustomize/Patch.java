package dev.chandler.manifests.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/**
 * One patch of a kustomization. Only its kind and name select objects here, which is enough to tell
 * where a value came from.
 *
 * @param target the selector that the kustomization gives it; missing if the patch names its object
 */
record Patch(Document document, JsonNode target) {
  static List<Patch> in(KustomizationFile file, Document settings, List<InputError> errors) {
    var patches = new ArrayList<Patch>();
    for (var list : List.of("patchesStrategicMerge", "patches", "patchesJson6902")) {
      var entries = settings.tree().path(list);
      for (int i = 0; i < entries.size(); i++) {
        var entry = entries.path(i);
        var field = Problem.item(list, i);
        var path = entry.isTextual() ? entry.asText() : entry.path("path").asText();
        List<Document> documents;
        if (entry.has("patch")) {
          documents = inline(settings, field + ".patch", entry.get("patch").asText());
        } else if (Files.isRegularFile(file.resolve(path))) {
          documents = KustomizationFile.read(file.resolve(path), errors);
        } else {
          documents = inline(settings, field, path);
        }
        var target = entry.isObject() ? entry.path("target") : MissingNode.getInstance();
        documents.forEach(it -> patches.add(new Patch(it, target)));
      }
    }
    return patches;
  }

  /** A patch of several lines starts on the line after its key. */
  private static List<Document> inline(Document settings, String field, String text) {
    int start = settings.lineOf(field) - (text.strip().contains("\n") ? 0 : 1);
    return new SourceFile(settings.file(), text)
        .documents(new ArrayList<>()).stream()
            .map(
                it ->
                    new Document(
                        it.file(), it.tree(), Maps.transformValues(it.lines(), n -> start + n)))
            .toList();
  }

  Origin applyTo(Origin origin) {
    return selectsKind(origin.kind()) && origin.names().stream().anyMatch(this::selectsName)
        ? origin.patched(changes())
        : origin;
  }

  boolean selectsKind(String kind) {
    return target.isObject()
        ? matches(target.path("kind"), kind)
        : document.tree().path("kind").asText().equals(kind);
  }

  private boolean selectsName(String name) {
    return target.isObject()
        ? matches(target.path("name"), name)
        : document.tree().at("/metadata/name").asText().equals(name);
  }

  /** What it writes, as documents that have the shape of the object. */
  List<Document> changes() {
    return document.tree().isArray() ? operations() : List.of(document);
  }

  private static boolean matches(JsonNode pattern, String text) {
    try {
      return pattern.asText("").isEmpty() || text.matches(pattern.asText());
    } catch (PatternSyntaxException onlyGoReadsIt) {
      return true;
    }
  }

  /**
   * Turns each operation of a JSON patch into an object that has only its value. A list's index
   * becomes a key.
   */
  private List<Document> operations() {
    return IntStream.range(0, document.tree().size())
        .mapToObj(
            i -> {
              var operation = document.tree().path(i);
              var value = operation.path("value");
              var keys = Splitter.on('/').omitEmptyStrings();
              for (var key : keys.splitToList(operation.path("path").asText()).reversed()) {
                var parent = JsonNodeFactory.instance.objectNode();
                value = parent.set(key.replace("~1", "/").replace("~0", "~"), value);
              }
              var line = document.lineOf(Problem.item("", i));
              return new Document(document.file(), value, Map.of("", line));
            })
        .toList();
  }
}
