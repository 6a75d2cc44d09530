package dev.chandler.manifests.files;

import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.DocumentSource;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.manifests.kustomize.KustomizationFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The files and folders of {@code -f}. A file that is named twice is read once. */
public record FileSource(List<Path> paths, boolean recursive) implements DocumentSource {
  @Override
  public List<Document> documents(List<InputError> errors) {
    var documents = new ArrayList<Document>();
    var seen = new HashSet<Path>();
    for (var path : paths) {
      try {
        var files = SourceFile.expand(path, recursive);
        if (errors.addAll(kustomizations(path, files))) {
          continue;
        }
        for (var file : files) {
          if (seen.add(file.toAbsolutePath().normalize())) {
            SourceFile.read(file, errors).ifPresent(it -> documents.addAll(it.documents(errors)));
          }
        }
      } catch (IOException e) {
        errors.add(InputError.unreadable(path, e));
      }
    }
    return documents;
  }

  /** Whether a folder has no manifest to read, although there are some further down. */
  public boolean skipsAll() {
    try {
      for (var path : paths) {
        if (SourceFile.expand(path, recursive).isEmpty()
            && !SourceFile.expand(path, true).isEmpty()) {
          return true;
        }
      }
      return false;
    } catch (IOException reportedOnReading) {
      return false;
    }
  }

  /**
   * Refuses each kustomization under a path. The files beside one are not what it builds: they lack
   * its namespace, names and patches, and its patches look like whole objects.
   */
  private static List<InputError> kustomizations(Path path, List<Path> files) {
    var found =
        Files.isDirectory(path)
            ? Stream.concat(Stream.of(path), files.stream().map(Path::getParent))
                .filter(Objects::nonNull)
                .distinct()
                .map(KustomizationFile::in)
                .flatMap(Optional::stream)
            : KustomizationFile.at(path).stream();
    return found
        .map(
            it ->
                new InputError(
                    it.path().toString(),
                    0,
                    "",
                    "is a kustomization, which -f does not build; use -k " + it.folder()))
        .toList();
  }
}
