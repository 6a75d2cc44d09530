package dev.chandler.manifests.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** The text of one file. */
public record SourceFile(String name, String text) {
  private static final String STDIN = "-";

  /** The files that a {@code -f} stands for, in the order of their names. */
  public static List<Path> expand(Path path, boolean recursive) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (var files =
        Files.walk(path, recursive ? Integer.MAX_VALUE : 1, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(
              file ->
                  Files.isRegularFile(file)
                      && file.getFileName().toString().matches("(?i)[^.].*\\.(ya?ml|json)"))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  public static Optional<SourceFile> read(Path path, List<InputError> errors) throws IOException {
    var stdin = path.toString().equals(STDIN);
    var name = stdin ? "<stdin>" : path.toString();
    try (var in = stdin ? System.in : Files.newInputStream(path)) {
      var bytes = in.readNBytes(Limits.FILE_BYTES + 1);
      if (bytes.length > Limits.FILE_BYTES) {
        errors.add(
            new InputError(
                name,
                0,
                "",
                "is larger than the limit of " + (Limits.FILE_BYTES >> 20) + " MiB; split it"));
        return Optional.empty();
      }
      return decode(name, bytes, errors);
    }
  }

  /** UTF-8, or with its byte order mark UTF-16, as Windows PowerShell writes it. */
  public static Optional<SourceFile> decode(String name, byte[] bytes, List<InputError> errors) {
    var mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
    var charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
    var decoded = CharBuffer.allocate(bytes.length);
    var failed = charset.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true).isError();
    var text =
        decoded
            .flip()
            .toString()
            .replace("\r\n", "\n")
            .replace('\r', '\n')
            .replaceAll("(?m)^\uFEFF", "");
    if (failed) {
      errors.add(
          new InputError(
              name,
              1 + CharMatcher.is('\n').countIn(text),
              "",
              "is not " + charset + " text; save the file as UTF-8"));
      return Optional.empty();
    }
    return Optional.of(new SourceFile(name, text));
  }

  public List<Document> documents(List<InputError> errors) {
    return documents(Scalars::resolve, errors);
  }

  /** With YAML's values left as text, for files whose reader knows each field's type. */
  public List<Document> verbatimDocuments(List<InputError> errors) {
    return documents(Scalars::verbatim, errors);
  }

  /** YAML's flow style also starts with a brace, so what is not JSON is tried as YAML. */
  private List<Document> documents(
      Function<ScalarEvent, JsonNode> scalars, List<InputError> errors) {
    if (!text.stripLeading().startsWith("{")) {
      return YamlReader.read(this, scalars, errors);
    }
    var asJson = new ArrayList<InputError>();
    var json = JsonReader.read(this, asJson);
    if (json.isEmpty() && !name.endsWith(".json")) {
      return YamlReader.read(this, scalars, errors);
    }
    errors.addAll(asJson);
    return json.orElse(List.of());
  }
}
