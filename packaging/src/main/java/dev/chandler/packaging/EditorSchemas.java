package dev.chandler.packaging;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Api;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The CRDs' schemas as plain JSON Schema, for editors. Unlike the CRDs' schemas, these flag unknown
 * fields.
 */
final class EditorSchemas {
  private static final String DIALECT = "http://json-schema.org/draft-07/schema#";

  private EditorSchemas() {}

  /**
   * Writes a schema for each kind, named as kubeconform expects, and one schema for any manifest.
   */
  static Path write(Path folder) throws IOException {
    Files.createDirectories(folder);
    var any = document("Chandler's kinds");
    var kinds = addCase(any, "apiVersion", Api.API_VERSION);
    var names = kinds.withObject("/then/properties/kind").putArray("enum");
    for (var type : AllKinds.OFFLINE.all()) {
      var schema = schema(type);
      write(
          folder.resolve(type.name().toLowerCase(Locale.ROOT) + "_v1.json"),
          document(type.name()).setAll(schema));
      names.add(type.name());
      addCase(kinds.withObjectProperty("then"), "kind", type.name()).set("then", schema);
    }
    write(folder.resolve("chandler.json"), any);
    return folder;
  }

  /**
   * Adds a rule that applies when a field has a given value. The caller adds the rule's {@code
   * then}.
   */
  private static ObjectNode addCase(ObjectNode schema, String field, String value) {
    var rule = schema.withArrayProperty("allOf").addObject();
    var condition = rule.putObject("if");
    condition.putObject("properties").putObject(field).put("const", value);
    condition.putArray("required").add(field);
    return rule;
  }

  private static ObjectNode schema(KindType<?, ?> type) {
    var schema = type.schema();
    close(schema);
    var fields = schema.withObjectProperty("properties");
    fields.putObject("apiVersion").put("const", Api.API_VERSION);
    fields.putObject("kind").put("const", type.name());
    var metadata = fields.putObject("metadata").put("type", "object");
    metadata.putArray("required").add("name");
    metadata
        .withObject("/properties/name")
        .put("type", "string")
        .put("maxLength", Api.MAX_NAME_LENGTH);
    schema.withArrayProperty("required").add("apiVersion").add("kind").add("metadata");
    return schema;
  }

  private static void close(JsonNode node) {
    if (!(node instanceof ObjectNode schema)) {
      return;
    }
    schema.path("properties").forEach(EditorSchemas::close);
    close(schema.path("items"));
    close(schema.path("additionalProperties"));
    if (schema.has("properties")
        && !schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
      schema.put("additionalProperties", false);
    }
    schema.remove(List.of("x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations"));
  }

  private static ObjectNode document(String title) {
    return JsonNodeFactory.instance.objectNode().put("$schema", DIALECT).put("title", title);
  }

  private static void write(Path file, JsonNode schema) throws IOException {
    Files.writeString(file, schema.toPrettyString() + "\n");
  }
}
