package dev.chandler.manifests.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives each field of a built object the file and the line at which it was written. */
final class Trace {
  /** A field of the original or of a patch. Its value is missing if that has no such field. */
  private record Written(Document document, String field, JsonNode value) {
    Written child(String key) {
      return new Written(document, Problem.child(field, key), value.path(key));
    }

    /** The item that a built one came from. A patch may have moved it. */
    Written item(int index, JsonNode built) {
      if (value.isObject()) {
        return child(built.equals(value.get("-")) ? "-" : Integer.toString(index));
      }
      int own =
          indexOf(built::equals)
              .or(() -> indexOf(it -> it.has("name") && it.get("name").equals(built.get("name"))))
              .orElse(index);
      return new Written(document, Problem.item(field, own), value.path(own));
    }

    private Optional<Integer> indexOf(Predicate<JsonNode> test) {
      return IntStream.range(0, value.size())
          .filter(i -> test.test(value.path(i)))
          .boxed()
          .findFirst();
    }
  }

  private final Map<String, Integer> lines = new HashMap<>();
  private final Map<String, String> files = new HashMap<>();
  private final Map<String, String> leadingZeros = new HashMap<>();
  private final Document original;
  private final List<InputError> errors;

  private Trace(Document original, List<InputError> errors) {
    this.original = original;
    this.errors = errors;
  }

  /** Also adds an error for each blank that kustomize has dropped from a selector. */
  static Document of(Document built, Origin origin, List<InputError> errors) {
    var trace = new Trace(origin.written(), errors);
    trace.follow(
        "",
        built.tree(),
        Stream.concat(Stream.of(origin.written()), origin.patches().reversed().stream())
            .map(it -> new Written(it, "", it.tree()))
            .toList());
    return new Document(
        origin.written().file(), built.tree(), trace.lines, trace.leadingZeros, trace.files);
  }

  private void follow(String field, JsonNode built, List<Written> candidates) {
    var present = candidates.stream().filter(it -> !it.value().isMissingNode()).toList();
    if (present.isEmpty()) {
      return;
    }
    var source = source(built, present);
    lines.put(field, source.document().lineOf(source.field()));
    files.put(field, source.document().file());
    Optional.ofNullable(source.document().leadingZeros().get(source.field()))
        .ifPresent(it -> leadingZeros.put(field, it));
    refuseDroppedBlanks(built, present.getFirst());
    if (built.isArray()) {
      for (int i = 0; i < built.size(); i++) {
        int index = i;
        var item = built.get(i);
        follow(
            Problem.item(field, i),
            item,
            present.stream().map(it -> it.item(index, item)).toList());
      }
    }
    built.forEachEntry(
        (key, value) ->
            follow(
                Problem.child(field, key),
                value,
                present.stream().map(it -> it.child(key)).toList()));
  }

  /** The first that has the value, or else a part of it, as a name is of a prefixed one. */
  private static Written source(JsonNode built, List<Written> present) {
    return Stream.<Predicate<JsonNode>>of(built::equals, it -> built.asText().contains(it.asText()))
        .flatMap(test -> present.stream().filter(it -> test.test(it.value())))
        .findFirst()
        .orElse(present.getFirst());
  }

  /**
   * Any patch makes kustomize drop an object's blank fields. That would turn a selector which was
   * left blank by mistake into one that selects more namespaces, or all.
   */
  private void refuseDroppedBlanks(JsonNode built, Written written) {
    if (!written.document().equals(original)
        || !original.tree().path("apiVersion").asText().equals(Api.API_VERSION)) {
      return;
    }
    written
        .value()
        .forEachEntry(
            (key, value) -> {
              var field = Problem.child(written.field(), key);
              if (value.isNull()
                  && !built.has(key)
                  && field.matches("(?s).*\\.match(Labels|Expressions)\\b.*")) {
                errors.add(
                    original.error(
                        field,
                        "is blank, and kustomize drops it, so the selector would match more namespaces; fill it in or remove it"));
              }
            });
  }
}
