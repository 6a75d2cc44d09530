package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A resource that the old pipeline declares, with the attributes that the tree gives it. It
 * remembers which field each attribute came from.
 */
final class Declared {
  private final String type;
  private final String label;
  private final Field origin;
  private final ObjectNode attributes = JsonNodeFactory.instance.objectNode();
  private final Map<String, Field> origins = new LinkedHashMap<>();

  /**
   * Starts a resource with no attributes.
   *
   * @param origin the field that makes the pipeline declare it
   */
  Declared(String type, String label, Field origin) {
    this.type = type;
    this.label = label;
    this.origin = origin;
  }

  Instance instance() {
    return Instance.of(type, label, attributes);
  }

  Field origin() {
    return origin;
  }

  /** The field that a translator's remark is about. */
  Field subjectOf(Remark remark) {
    return new Subject(remark.message()).among(origins).orElse(origin);
  }

  Declared set(String attribute, Object value) {
    attributes.set(attribute, Json.convert(value, JsonNode.class));
    return this;
  }

  Declared set(String attribute, Object value, Field from) {
    origins.put(attribute, from);
    return set(attribute, value);
  }

  /** Sets an attribute that is still unset to the value that the pipeline or Terraform gives it. */
  Declared byDefault(String attribute, Object value) {
    return attributes.has(attribute) ? this : set(attribute, value);
  }

  Declared text(String attribute, Field from) {
    from.text().ifPresent(it -> set(attribute, it, from));
    return this;
  }

  Declared number(String attribute, Field from) {
    from.number().ifPresent(it -> set(attribute, it, from));
    return this;
  }

  Declared flag(String attribute, Field from) {
    from.flag().ifPresent(it -> set(attribute, it, from));
    return this;
  }

  Declared policy(String attribute, Field from) {
    new Policy(from).text().ifPresent(it -> set(attribute, it, from));
    return this;
  }

  /** Copies arguments that the pipeline passes on under their own names. */
  Declared copy(Field values, Arguments arguments) {
    arguments.in(values).forEachEntry((key, value) -> merge(key, value, values.get(key)));
    return this;
  }

  private void merge(String attribute, JsonNode value, Field from) {
    if (attributes.path(attribute).path(0) instanceof ObjectNode block) {
      mergeBlock(block, value.path(0));
    } else {
      set(attribute, value, from);
    }
  }

  private static void mergeBlock(ObjectNode block, JsonNode further) {
    further.forEachEntry(
        (key, value) -> {
          if (block.path(key).path(0) instanceof ObjectNode inner) {
            mergeBlock(inner, value.path(0));
          } else {
            block.set(key, value);
          }
        });
  }

  /** The first of an attribute's nested blocks, which is added if there is none. */
  ObjectNode block(String... path) {
    var block = attributes;
    for (var step : path) {
      var list = block.withArrayProperty(step);
      block = list.isEmpty() ? list.addObject() : (ObjectNode) list.get(0);
    }
    return block;
  }
}
