package dev.chandler.manifests.kustomize;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.manifests.schema.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the files of one build, and collects what is wrong with them. */
final class NamedFiles {
  private static final Pattern SEPARATOR = Pattern.compile("\n---");

  /** What may explain a failed build. Kustomize is the judge of whether it is an error. */
  final List<InputError> causes = new ArrayList<>();

  /** What kustomize builds without a word, although not as it was meant. */
  final List<InputError> misreadings = new ArrayList<>();

  List<Document> read(Path file) {
    try {
      var source = SourceFile.read(file, causes).orElse(null);
      if (source == null) {
        return List.of();
      }
      var documents = source.documents(causes);
      // Kustomize finds the separators in the bytes, and reads one document after each.
      if (documents.size() > 1
          && separators(Files.readString(file, ISO_8859_1)) < separators(source.text())) {
        misreadings.add(
            new InputError(
                file.toString(),
                0,
                "",
                "has a --- that kustomize cannot find, so it would leave out what follows; save the file as UTF-8, with LF or CRLF line ends"));
      }
      return documents;
    } catch (IOException e) {
      causes.add(InputError.unreadable(file, e));
      return List.of();
    }
  }

  private static long separators(String text) {
    return SEPARATOR.matcher(text).results().count();
  }

  void noteAbsent(Path file, Document settings, String field) {
    causes.add(settings.error(field, "there is no file or folder " + file + nearest(file)));
  }

  /** Advice to append to a message, if the folder of an absent file has one of a similar name. */
  static String nearest(Path absent) {
    try (var siblings = Files.list(absent.toAbsolutePath().resolveSibling("."))) {
      var names = siblings.map(it -> String.valueOf(it.getFileName())).toList();
      return Spelling.nearest(String.valueOf(absent.getFileName()), names)
          .map(it -> "; there is one named " + it)
          .orElse("");
    } catch (IOException noSuchFolder) {
      return "";
    }
  }
}
