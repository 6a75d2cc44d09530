package dev.chandler.manifests.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** The text of one file. */
public record SourceFile(String name, String text) {
  private static final String STDIN = "-";

  /** The files that a {@code -f} argument refers to, sorted by name. */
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

  /** Reads bytes as YAML defines: UTF-8, unless a byte order mark says otherwise. */
  public static Optional<SourceFile> decode(String name, byte[] bytes, List<InputError> errors) {
    var decoded = CharBuffer.allocate(bytes.length + 1);
    var reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes));
    try (reader) {
      while (reader.read(decoded) > 0) {}
    } catch (IOException malformed) {
      // The buffer holds all the text before the first bad byte.
      var line = 1 + CharMatcher.is('\n').countIn(decoded.clear());
      errors.add(
          new InputError(
              name, line, "", "is not " + reader.getEncoding() + " text; save the file as UTF-8"));
      return Optional.empty();
    }
    // Files that were joined with cat can have a byte order mark at the start of each.
    return Optional.of(
        new SourceFile(
            name, decoded.flip().toString().replaceAll("\r\n?", "\n").replace("\n\uFEFF", "\n")));
  }

  public List<Document> documents(List<InputError> errors) {
    return documents(Scalars::resolve, errors);
  }

  /** Parses the file with YAML's values left as text, for a caller that knows each field's type. */
  public List<Document> verbatimDocuments(List<InputError> errors) {
    return documents(Scalars::verbatim, errors);
  }

  /**
   * Chooses the format as kubectl does: text that starts with a brace is JSON if it parses as JSON,
   * and otherwise YAML.
   */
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
