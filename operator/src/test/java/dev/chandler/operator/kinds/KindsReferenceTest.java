package dev.chandler.operator.kinds;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Crds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Writes the reference of kinds from the CRDs, and fails if the one in docs differs. */
class KindsReferenceTest {

  private static final Path PAGE =
      Path.of(System.getProperty("chandler.checkout"), "docs", "reference", "kinds.md");

  @Test
  void thePageMatchesTheCrds() throws IOException {
    var page = page();
    if (Boolean.getBoolean("chandler.rewrite")) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).as("run ./dev docs").hasContent(page);
  }

  @Test
  void everyFieldHasADescription() {
    for (var kind : AllKinds.OFFLINE.all()) {
      assertThat(rows("", kind.schema())).noneMatch(row -> row.endsWith("|  |"));
    }
  }

  private static String page() {
    var page =
        new StringBuilder(
            "# Kinds\n\nGenerated from the CRDs by `./dev docs`. Every kind has `apiVersion: chandler.dev/v1`.\n");
    for (var kind : AllKinds.OFFLINE.all()) {
      var crd = Crds.of(kind.objectType());
      var scope =
          crd.at("/spec/scope").asText().equals("Cluster")
              ? "It belongs to no namespace."
              : "It is namespaced.";
      page.append(
          "\n## %s\n\n%s %s\n"
              .formatted(
                  crd.at("/spec/names/kind").asText(),
                  kind.schema().path("description").asText(),
                  scope));
      page.append(table("spec", kind.schema().at("/properties/spec")));
      if (!kind.statusFields().isEmpty()) {
        var status = kind.schema().withObject("/properties/status");
        status.withObjectProperty("properties").retain(kind.statusFields());
        page.append("\nBesides [the status of every kind](#the-status-of-every-kind), it has:\n")
            .append(table("status", status));
      }
    }
    return page.append("\n## The status of every kind\n")
        .append(table("status", AllKinds.OFFLINE.get("Bucket").schema().at("/properties/status")))
        .toString();
  }

  private static String table(String path, JsonNode schema) {
    return "\n| Field | Type | Description |\n|---|---|---|\n"
        + String.join("\n", rows(path, schema))
        + "\n";
  }

  private static List<String> rows(String path, JsonNode schema) {
    if (schema.has("additionalProperties") && path.endsWith("presets")) {
      return rows(path + ".KIND", schema.get("additionalProperties"));
    }
    if (schema.has("additionalProperties") && path.endsWith("limits")) {
      return rows(path + ".FIELD", schema.get("additionalProperties"));
    }
    if (schema.has("items")) {
      return rows(path + "[]", schema.get("items"));
    }
    var rows = new ArrayList<String>();
    schema
        .path("properties")
        .forEachEntry(
            (name, field) -> {
              var required =
                  schema.path("required").valueStream().anyMatch(it -> it.asText().equals(name));
              var notes =
                  required
                      ? ", required"
                      : field.has("default")
                          ? ", default `" + field.get("default").asText() + "`"
                          : "";
              rows.add(
                  "| `%s.%s` | %s%s | %s |"
                      .formatted(
                          path,
                          name,
                          type(field),
                          notes,
                          field
                              .path("description")
                              .asText()
                              .replace("*", "\\*")
                              .replace("|", "\\|")));
              rows.addAll(rows(path + "." + name, field));
            });
    return rows;
  }

  private static String type(JsonNode field) {
    if (field.has("enum")) {
      return field
          .get("enum")
          .valueStream()
          .map(it -> "`" + it.asText() + "`")
          .collect(joining(" or "));
    }
    if (field.has("items")) {
      return "list of " + type(field.get("items"));
    }
    return field.has("additionalProperties")
        ? "map of " + type(field.get("additionalProperties"))
        : field.path("type").asText("any value");
  }
}
