package dev.chandler.manifests.kustomize;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The file that makes a folder a kustomization. */
public record KustomizationFile(Path path) {
  private static final List<String> NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
  private static final String GROUP = "kustomize.config.k8s.io";

  public static Optional<KustomizationFile> in(Path folder) {
    return NAMES.stream().flatMap(it -> at(folder.resolve(it)).stream()).findFirst();
  }

  /**
   * Empty for any other file, even if it has that name, as a Kustomization of Flux's often does.
   */
  public static Optional<KustomizationFile> at(Path path) {
    return Optional.of(new KustomizationFile(path))
        .filter(_ -> NAMES.contains(String.valueOf(path.getFileName())))
        .filter(_ -> Files.isRegularFile(path))
        .filter(
            it ->
                new NamedFiles()
                    .read(path).stream()
                        .allMatch(
                            each ->
                                each.tree().path("apiVersion").asText(GROUP).startsWith(GROUP)));
  }

  public Path folder() {
    return requireNonNullElse(path.getParent(), Path.of("."));
  }

  /** Resolves a path that the kustomization names. */
  Path resolve(String name) {
    return folder().resolve(name).normalize();
  }
}
