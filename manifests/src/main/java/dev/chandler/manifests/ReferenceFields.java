package dev.chandler.manifests;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import dev.chandler.core.Reference;
import dev.chandler.manifests.schema.SchemaCheck;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites the references in a kind's specs. It finds their fields by changing each text that has
 * the name, and asking the kind what the spec then refers to. So no kind has to list those fields.
 */
public record ReferenceFields<S>(KindType<S, ?> kind) {
  private static final String PROBE = "no-such-object";

  /**
   * The spec, with another name wherever it has this reference. Empty if it has no such field, or
   * if one of them cannot take that name, as when it allows no namespace.
   */
  public Optional<ObjectNode> renamed(JsonNode spec, Reference reference, String name) {
    if (!(spec instanceof ObjectNode written)) {
      return Optional.empty();
    }
    var fields =
        texts(written, JsonPointer.empty())
            .filter(it -> spells(written.at(it).asText(), reference) && takesAnyText(it))
            .filter(
                it ->
                    references(with(written, List.of(it), reference, PROBE))
                        .contains(new Reference(reference.kind(), PROBE)))
            .toList();
    var result = with(written, fields, reference, name);
    return Optional.of(result)
        .filter(_ -> !fields.isEmpty() && faults(result) <= faults(written))
        .filter(it -> references(it).contains(new Reference(reference.kind(), name)));
  }

  /** The objects that a spec names. It must be valid, apart from the names themselves. */
  public List<Reference> references(JsonNode spec) {
    return kind.logic().references(Json.convert(spec, kind.specType()));
  }

  private int faults(JsonNode spec) {
    return SchemaCheck.problems(spec, kind.schema().at("/properties/spec"), "spec").size()
        + kind.logic().problems(Json.convert(spec, kind.specType())).size();
  }

  /** Some fields have the kind in front of the name. */
  private static boolean spells(String text, Reference reference) {
    return text.equals(reference.name())
        || text.equalsIgnoreCase(reference.kind() + "/" + reference.name());
  }

  private static ObjectNode with(
      ObjectNode spec, List<JsonPointer> fields, Reference reference, String name) {
    var copy = spec.deepCopy();
    for (var field : fields) {
      var text = spec.at(field).asText();
      copy.withObject(field.head())
          .put(
              field.last().getMatchingProperty(),
              text.substring(0, text.length() - reference.name().length()) + name);
    }
    return copy;
  }

  private static Stream<JsonPointer> texts(JsonNode node, JsonPointer path) {
    if (node.isArray()) {
      return IntStream.range(0, node.size())
          .boxed()
          .flatMap(i -> texts(node.get(i), path.appendIndex(i)));
    }
    return node.propertyStream()
        .flatMap(
            it -> {
              var field = path.appendProperty(it.getKey());
              return it.getValue().isTextual() ? Stream.of(field) : texts(it.getValue(), field);
            });
  }

  /** A field with a fixed choice of values could not even be read with the probe in it. */
  private boolean takesAnyText(JsonPointer field) {
    JsonNode schema = kind.schema().at("/properties/spec");
    for (var rest = field; !rest.matches(); rest = rest.tail()) {
      schema =
          schema.has("items")
              ? schema.get("items")
              : schema.path("properties").path(rest.getMatchingProperty());
    }
    return !schema.has("enum");
  }
}
