package dev.chandler.cli.importers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.cli.Main;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.manifests.files.Manifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One run of the command. */
record Imported(int exit, String out, String err) {
  static final Path EXAMPLE = Path.of(System.getProperty("chandler.checkout"), "examples/qontract");

  static Imported from(Path tree, String... options) {
    return by(Stream.concat(Stream.of("qontract", tree.toString()), Stream.of(options)));
  }

  /** Runs {@code chandler import} with these further words. */
  static Imported by(Stream<String> words) {
    var out = new StringWriter();
    var err = new StringWriter();
    var arguments = Stream.concat(Stream.of("import"), words).toArray(String[]::new);
    int exit =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new Imported(exit, out.toString(), err.toString());
  }

  /** Read back as {@code chandler validate} reads them, which must find nothing wrong. */
  List<Manifest> manifests() {
    try {
      var file = Files.createTempFile("imported", ".yaml");
      try {
        return FileOptions.READER
            .read(List.of(Files.writeString(file, out)), false, Optional.empty())
            .valid();
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> objects() {
    return manifests().stream().map(Manifest::toString).toList();
  }

  /** Of an object such as {@code cache/carts}. */
  JsonNode spec(String object) {
    assertThat(objects()).as(err).contains(object);
    return manifests().stream()
        .filter(it -> it.toString().equals(object))
        .findFirst()
        .orElseThrow()
        .tree()
        .path("spec");
  }

  /** Asserts that these fields, given as YAML, have exactly these values. */
  void assertSpec(String object, String yaml) {
    var spec = spec(object);
    var errors = new ArrayList<InputError>();
    var expected = new SourceFile("expected", yaml).verbatimDocuments(errors).getFirst().tree();
    expected.forEachEntry(
        (key, value) ->
            assertThat(asText(spec.path(key))).as(object + " " + key).isEqualTo(asText(value)));
  }

  private static Object asText(JsonNode node) {
    if (node.isObject()) {
      var map = new TreeMap<String, Object>();
      node.forEachEntry((key, value) -> map.put(key, asText(value)));
      return map;
    }
    if (node.isArray()) {
      return node.valueStream().map(Imported::asText).toList();
    }
    return node.isNull() || node.isMissingNode() ? Optional.empty() : node.asText();
  }

  /** The keys that an object writes to an old Secret, each with its template if it has one. */
  List<String> keys(String object, String secret) {
    var options = spec(object).path("secret");
    assertThat(options.path("name").asText()).isEqualTo(secret);
    assertThat(options.at("/annotations/qontract.integration").asText()).isEqualTo("chandler");
    var templates = options.path("template");
    return options
        .path("keys")
        .valueStream()
        .map(JsonNode::asText)
        .map(it -> templates.has(it) ? it + "=" + templates.get(it).asText() : it)
        .toList();
  }

  /** The addresses in the state rm commands. */
  List<String> removed() {
    return out.lines()
        .filter(it -> it.matches("(# )?terraform -chdir=.*"))
        .flatMap(it -> Splitter.on(' ').splitToStream(it.replaceFirst(".* state rm ", "")))
        .toList();
  }
}
