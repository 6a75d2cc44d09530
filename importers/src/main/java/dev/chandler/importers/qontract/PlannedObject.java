package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Draft;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.files.ManifestReader;
import dev.chandler.operator.kinds.AllKinds;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An object that an entry is to become. The shared translators work out its spec, apart from the
 * fields that only the tree can give, such as those of the old Secret.
 */
final class PlannedObject {
  private static final ManifestReader READER = new ManifestReader(AllKinds.OFFLINE, List.of());

  private record Given(JsonNode value, Field origin) {}

  private final String kind;
  private final String name;
  private final Declared main;
  private final Map<String, Given> given = new LinkedHashMap<>();

  PlannedObject(String kind, String name, Declared main) {
    this.kind = kind;
    this.name = name;
    this.main = main;
  }

  String kind() {
    return kind;
  }

  String name() {
    return name;
  }

  Declared main() {
    return main;
  }

  /** Whether the object takes over its resource. An Identity only stands in for an IAM user. */
  boolean adopts() {
    return !main.instance().type().equals("aws_iam_user");
  }

  /**
   * Gives a field of the spec.
   *
   * @param field with dots for a nested field
   */
  void set(String field, Object value, Field origin) {
    given.put(field, new Given(Json.convert(value, JsonNode.class), origin));
  }

  void addTo(Draft draft) {
    given.forEach((field, it) -> draft.set(field, it.value().deepCopy()));
  }

  /**
   * Reports each given field that Chandler refuses. The translation has left such a field out, but
   * without it the old Secret would be deleted, or an Identity would have other rights.
   */
  void checkIn(Draft draft) {
    var before = draft.spec().deepCopy();
    addTo(draft);
    if (before.equals(draft.spec())) {
      return;
    }
    for (var error : READER.check(new Document("", draft.manifest(), Map.of()))) {
      originOf(error.field()).fail("as " + error.field() + " of " + this + ": " + error.message());
    }
  }

  private Field originOf(String path) {
    return given.entrySet().stream()
        .filter(it -> (path + ".").replace('[', '.').startsWith("spec." + it.getKey() + "."))
        .map(it -> it.getValue().origin())
        .filter(Field::isPresent)
        .findFirst()
        .orElse(main.origin());
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
