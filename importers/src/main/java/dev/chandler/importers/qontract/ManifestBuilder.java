package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import dev.chandler.api.Api;
import dev.chandler.aws.Overrides;
import dev.chandler.core.Json;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.files.ManifestReader;
import dev.chandler.operator.kinds.AllKinds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds a manifest, and remembers which field of the tree each value came from. */
final class ManifestBuilder {
  private final String kind;
  private final String name;
  private final Entry entry;
  private final ObjectNode spec = JsonNodeFactory.instance.objectNode();
  private final Map<String, Field> origins = new HashMap<>();

  ManifestBuilder(String kind, String name, Entry entry) {
    this.kind = kind;
    this.name = name;
    this.entry = entry;
    origins.put("spec.tags", entry.own().get("tags"));
  }

  String kind() {
    return kind;
  }

  String name() {
    return name;
  }

  /** The text of a field of the spec, or empty. */
  String get(String key) {
    return spec.path(key).asText();
  }

  /**
   * Sets a field of the spec.
   *
   * @param key the field's name, with dots for a nested field
   */
  void set(String key, Object value) {
    var steps = Splitter.on('.').splitToList(key);
    var parent = spec;
    for (var step : steps.subList(0, steps.size() - 1)) {
      parent = parent.withObjectProperty(step);
    }
    parent.set(steps.getLast(), Json.convert(value, JsonNode.class));
  }

  void set(String key, Object value, Field origin) {
    set(key, value);
    origins.put("spec." + key, origin);
  }

  void text(String key, Field from) {
    from.text().ifPresent(it -> set(key, it, from));
  }

  void number(String key, Field from) {
    from.number().ifPresent(it -> set(key, it, from));
  }

  /**
   * Sets a number. If the source is absent, Terraform's default is written explicitly, since
   * Chandler's or a Preset's default may differ.
   */
  void number(String key, Field from, int otherwise) {
    set(key, from.number().orElse(otherwise), from);
  }

  void flag(String key, Field from, boolean otherwise) {
    set(key, from.flag().orElse(otherwise), from);
  }

  /** Copies the arguments that are still unread into the overrides, if the kind allows them. */
  void override(Field values, Overrides allowed) {
    typed(values, Json.read(allowed.schema()))
        .ifPresent(it -> spec.withObjectProperty("overrides").setAll((ObjectNode) it));
  }

  private static Optional<? extends JsonNode> typed(Field field, JsonNode schema) {
    if (!field.isPresent() || field.isRead()) {
      return Optional.empty();
    }
    return switch (schema.path("type").asText()) {
      case "integer" -> field.number().map(IntNode::valueOf);
      case "boolean" -> field.flag().map(BooleanNode::valueOf);
      case "array" -> {
        var list = JsonNodeFactory.instance.arrayNode();
        field.items().forEach(item -> typed(item, schema.path("items")).ifPresent(list::add));
        yield Optional.of(list).filter(it -> !it.isEmpty());
      }
      case "object" -> {
        var map = JsonNodeFactory.instance.objectNode();
        schema
            .path("properties")
            .forEachEntry(
                (key, inner) -> typed(field.get(key), inner).ifPresent(it -> map.set(key, it)));
        yield Optional.of(map).filter(it -> !it.isEmpty());
      }
      default -> field.text().map(TextNode::valueOf);
    };
  }

  ObjectNode manifest() {
    var manifest =
        JsonNodeFactory.instance.objectNode().put("apiVersion", Api.API_VERSION).put("kind", kind);
    manifest.putObject("metadata").put("name", name).put("namespace", entry.namespace().name());
    var ordered = spec.deepCopy();
    for (var key : List.of("overrides", "tags", "secret")) {
      Optional.ofNullable(ordered.remove(key)).ifPresent(it -> ordered.set(key, it));
    }
    return manifest.set("spec", ordered);
  }

  /**
   * Reports each error that {@code chandler validate} would find, at the field of the tree that the
   * value came from.
   */
  void check() {
    for (var error :
        new ManifestReader(AllKinds.OFFLINE, List.of())
            .check(new Document("", manifest(), Map.of()))) {
      origins.entrySet().stream()
          .filter(
              it ->
                  it.getValue().isPresent()
                      && (error.field() + ".").replace('[', '.').startsWith(it.getKey() + "."))
          .map(Map.Entry::getValue)
          .findFirst()
          .orElse(entry.own().get("identifier"))
          .fail("as " + error.field() + " of " + this + ": " + error.message());
    }
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
