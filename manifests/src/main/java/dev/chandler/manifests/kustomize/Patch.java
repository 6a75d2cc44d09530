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
import dev.chandler.manifests.schema.Spelling;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/**
 * One patch of a kustomization. Only its kind and name select objects here, which is enough to tell
 * where a value came from.
 *
 * @param target the selector that the kustomization gives it; missing if the patch names its object
 */
record Patch(Document document, JsonNode target) {
  private static final List<String> WRITING = List.of("add", "replace");
  private static final List<String> OPERATIONS =
      List.of("add", "replace", "remove", "move", "copy", "test");

  /** The kinds whose objects may come from a generator. */
  private static final List<String> GENERATED = List.of("ConfigMap", "Secret");

  static List<Patch> in(KustomizationFile file, Document settings, NamedFiles files) {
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
          documents = files.read(file.resolve(path));
        } else if (path.contains(":")) {
          documents = inline(settings, field, path);
        } else {
          files.noteAbsent(file.resolve(path), settings, field);
          continue;
        }
        documents.forEach(it -> checkOperations(it, files));
        var target = entry.isObject() ? entry.path("target") : MissingNode.getInstance();
        documents.forEach(it -> patches.add(new Patch(it, target)));
      }
    }
    return patches;
  }

  private static void checkOperations(Document patch, NamedFiles files) {
    for (int i = 0; patch.tree().isArray() && i < patch.tree().size(); i++) {
      var operation = patch.tree().path(i);
      var name = operation.path("op").asText();
      var field = Problem.item("", i);
      if (!OPERATIONS.contains(name)) {
        files.causes.add(
            patch.error(field, "unknown op \"" + name + "\"" + Spelling.advice(name, OPERATIONS)));
      } else if (WRITING.contains(name) && !operation.has("value")) {
        files.misreadings.add(
            patch.error(
                field,
                "has no value, so kustomize would blank the field; add one, or use op: remove"));
      }
    }
  }

  /** An error if the patch has no target, and names none of these objects. */
  Optional<InputError> lackOfObject(List<Origin> objects) {
    var own = Origin.of(document);
    if (target.isObject()
        || !document.tree().isObject()
        || GENERATED.contains(own.kind())
        || objects.stream().anyMatch(this::selects)) {
      return Optional.empty();
    }
    var name = own.title();
    var names = objects.stream().map(Origin::title).toList();
    return Origin.lackOfName(document)
        .or(
            () ->
                Optional.of(
                    document.error(
                        "metadata.name",
                        "there is no "
                            + name
                            + " to patch"
                            + (names.isEmpty() ? "" : Spelling.advice(name, names)))));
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
    return selects(origin) ? origin.patched(changes()) : origin;
  }

  private boolean selects(Origin origin) {
    return selectsKind(origin.kind()) && origin.names().stream().anyMatch(this::selectsName);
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
