package dev.chandler.tofu.hcl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The outline of a {@code .tf.json} file, where only a name tells a block from an attribute. */
record JsonSyntax(Document document) {
  /**
   * For each block type, the nested block types that matter here, each with its number of labels.
   */
  private static final Map<String, Map<String, Integer>> BLOCKS =
      Map.of(
          "",
              Map.of(
                  "resource",
                  2,
                  "data",
                  2,
                  "ephemeral",
                  2,
                  "variable",
                  1,
                  "output",
                  1,
                  "module",
                  1,
                  "provider",
                  1,
                  "check",
                  1,
                  "terraform",
                  0,
                  "removed",
                  0),
          "resource", Map.of("provisioner", 1),
          "removed", Map.of("provisioner", 1),
          "check", Map.of("data", 2),
          "terraform", Map.of("backend", 1, "cloud", 0, "encryption", 0, "required_providers", 0));

  /** The attributes whose JSON strings hold bare code rather than a template. */
  private static final Set<String> CODE =
      Set.of("variable.type", "resource.provider", "data.provider", "ephemeral.provider");

  static Outline read(SourceFile source) {
    var errors = new ArrayList<InputError>();
    var documents =
        source.text().stripLeading().startsWith("{")
            ? source.documents(errors)
            : List.<Document>of();
    if (!errors.isEmpty()) {
      throw new SyntaxError(errors.getFirst().line(), errors.getFirst().message());
    }
    if (documents.size() != 1) {
      throw new SyntaxError(1, "must hold one JSON object");
    }
    return new JsonSyntax(documents.getFirst())
        .body("", List.of(), documents.getFirst().tree(), "");
  }

  private Outline body(String type, List<String> labels, JsonNode node, String path) {
    var attributes = new LinkedHashMap<String, Outline.Attribute>();
    var blocks = new ArrayList<Outline>();
    node.forEachEntry(
        (key, value) -> {
          var field = Problem.child(path, key);
          var count = BLOCKS.getOrDefault(type, Map.of()).get(key);
          if (count != null) {
            blocks(key, List.of(), count, value, field).forEach(blocks::add);
          } else if (!key.equals("//")) {
            attributes.put(
                key,
                new Outline.Attribute(document.lineOf(field), tokens(type + "." + key, value)));
          }
        });
    return new Outline(type, labels, document.lineOf(path), attributes, blocks);
  }

  private static List<Token> tokens(String attribute, JsonNode value) {
    // In JSON, a ${ in a default value need not start an interpolation, and so need not be closed.
    return Lexer.tokens(
        CODE.contains(attribute) ? value.asText() : value.toString().replaceAll("[$%]\\{", "{"));
  }

  private Stream<Outline> blocks(
      String type, List<String> labels, int count, JsonNode node, String path) {
    if (node.isArray()) {
      return IntStream.range(0, node.size())
          .boxed()
          .flatMap(i -> blocks(type, labels, count, node.path(i), Problem.item(path, i)));
    }
    if (labels.size() == count) {
      return Stream.of(body(type, labels, node, path));
    }
    return node.propertyStream()
        .flatMap(
            it ->
                blocks(
                    type,
                    Stream.concat(labels.stream(), Stream.of(it.getKey())).toList(),
                    count,
                    it.getValue(),
                    Problem.child(path, it.getKey())));
  }
}
