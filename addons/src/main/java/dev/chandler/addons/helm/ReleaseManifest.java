package dev.chandler.addons.helm;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The objects that a chart rendered, in order, each in the namespace that Helm would put it in. */
record ReleaseManifest(SequencedMap<String, ObjectNode> byKey) {
  static final ReleaseManifest EMPTY = new ReleaseManifest(new LinkedHashMap<>());

  static ReleaseManifest read(String yaml, Kube kube, ReleaseId place) {
    return of(objectsIn(yaml, kube, place));
  }

  static ReleaseManifest of(List<ObjectNode> objects) {
    var byKey = new LinkedHashMap<String, ObjectNode>();
    objects.forEach(it -> byKey.put(ObjectId.of(it).key(), it));
    return new ReleaseManifest(byKey);
  }

  /**
   * Returns every object in the YAML, including several with the same name, which hooks may have.
   */
  static List<ObjectNode> objectsIn(String yaml, Kube kube, ReleaseId place) {
    return parse(yaml).stream().map(it -> placed(it, kube, place)).toList();
  }

  static List<ObjectNode> parse(String yaml) {
    var errors = new ArrayList<InputError>();
    var documents =
        new SourceFile("the manifest", "---\n" + yaml.replace("\r\n", "\n")).documents(errors);
    // Helm lets the last of two duplicate keys win, and so does this parser.
    var fault = errors.stream().filter(it -> !it.message().startsWith("duplicate key")).findFirst();
    if (fault.isPresent()) {
      throw Failure.permanent(
          Reason.ChartRefused, fault.get().toString(), "Fix the chart, or its values.");
    }
    return documents.stream()
        .map(Document::tree)
        .flatMap(
            it ->
                it.path("kind").asText().endsWith("List") && it.has("items")
                    ? it.path("items").valueStream()
                    : Stream.of(it))
        .filter(it -> it.has("kind"))
        .map(ObjectNode.class::cast)
        .toList();
  }

  private static ObjectNode placed(ObjectNode object, Kube kube, ReleaseId place) {
    var id = ObjectId.of(object);
    if (!kube.isNamespaced(id).orElse(true)) {
      object.withObjectProperty("metadata").remove("namespace");
    } else if (id.namespace().isEmpty()) {
      object.withObjectProperty("metadata").put("namespace", place.namespace());
    }
    return object;
  }

  List<ObjectNode> objects() {
    return List.copyOf(byKey.values());
  }

  List<ObjectId> ids() {
    return byKey.values().stream().map(ObjectId::of).toList();
  }

  Optional<ObjectNode> find(ObjectId id) {
    return Optional.ofNullable(byKey.get(id.key()));
  }

  boolean has(ObjectId id) {
    return byKey.containsKey(id.key());
  }

  ReleaseManifest plus(ReleaseManifest later) {
    var all = new LinkedHashMap<>(byKey);
    all.putAll(later.byKey);
    return new ReleaseManifest(all);
  }

  ReleaseManifest without(Predicate<ObjectId> test) {
    return new ReleaseManifest(
        new LinkedHashMap<>(Maps.filterValues(byKey, it -> !test.test(ObjectId.of(it)))));
  }

  String text() {
    return byKey.values().stream().map(it -> "---\n" + it + "\n").collect(joining());
  }
}
