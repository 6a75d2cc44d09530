package dev.chandler.manifests.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gives each field of a built object the file and the line at which it was written. */
final class Trace {
  private final Map<String, Integer> lines = new HashMap<>();
  private final Map<String, String> files = new HashMap<>();
  private final Map<String, String> leadingZeros = new HashMap<>();
  private final DroppedBlanks blanks;
  private final List<InputError> errors;

  private Trace(Document original, List<InputError> errors) {
    this.blanks = new DroppedBlanks(original);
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
    var name = built.tree().at("/metadata/name").asText();
    return new Document(
        origin.written().file(),
        built.tree(),
        trace.lines,
        trace.leadingZeros,
        trace.files,
        origin.names().stream().takeWhile(it -> !it.equals(name)).toList());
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
    present.forEach(it -> errors.addAll(blanks.in(built, it)));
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
}
