package dev.chandler.manifests.kustomize;

import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.DocumentSource;
import dev.chandler.manifests.document.InputError;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The folder of {@code -k}. Its objects are exactly those that kustomize builds, and the user's
 * files are read only to say where each field was written.
 */
public record Kustomization(Path folder, Kustomize kustomize) implements DocumentSource {
  @Override
  public List<Document> documents(List<InputError> errors) {
    var file = KustomizationFile.in(folder).orElse(null);
    if (file == null) {
      errors.add(new InputError(folder.toString(), 0, "", whyNone()));
      return List.of();
    }
    var files = new NamedFiles();
    var origins = Origins.of(file, files);
    errors.addAll(files.misreadings.stream().distinct().toList());
    var built = kustomize.build(file, errors).orElse(null);
    if (built == null) {
      // These have the file and the line, which kustomize's own message often lacks.
      errors.addAll(files.causes);
      return List.of();
    }
    return built.documents(errors).stream()
        .map(it -> Trace.of(it, origins.find(it), errors))
        .toList();
  }

  private String whyNone() {
    if (Files.isDirectory(folder)) {
      var usual = folder.resolve("kustomization.yaml");
      var similar = Files.exists(usual) ? "" : NamedFiles.nearest(usual);
      return "has no kustomization.yaml"
          + (similar.isEmpty() ? "; use -f for plain manifests" : similar);
    }
    return Files.exists(folder)
        ? "is a file; give -k the folder that has kustomization.yaml"
        : "no such folder";
  }
}
