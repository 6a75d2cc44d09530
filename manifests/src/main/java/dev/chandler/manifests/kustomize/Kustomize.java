package dev.chandler.manifests.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.chandler.core.CommandFailure;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.Limits;
import dev.chandler.manifests.document.SourceFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The one gateway to kustomize. It passes no flag, so a kustomization can run no plugin and no
 * Helm. Its bases may still be in any folder, or remote, and for those kustomize runs git or
 * fetches a URL.
 *
 * @param verb the program's command that builds a folder
 */
public record Kustomize(Path program, String verb) {
  /**
   * Chooses the pinned kubectl if it is installed, and otherwise a kustomize or kubectl of the
   * user's.
   *
   * @param searchPath folders as in the variable {@code PATH}
   */
  public static Kustomize find(Optional<Path> pinnedKubectl, String searchPath) {
    return pinnedKubectl
        .or(() -> search("kustomize", searchPath))
        .or(() -> search("kubectl", searchPath))
        .map(it -> new Kustomize(it, it.endsWith("kubectl") ? "kustomize" : "build"))
        .orElseThrow(
            () ->
                new CommandFailure(
                    "-k needs kustomize or kubectl, and neither is on the PATH. Install one of them"));
  }

  private static Optional<Path> search(String name, String searchPath) {
    return Splitter.on(File.pathSeparatorChar)
        .omitEmptyStrings()
        .splitToStream(searchPath)
        .map(it -> Path.of(it, name))
        .filter(it -> Files.isRegularFile(it) && Files.isExecutable(it))
        .findFirst();
  }

  /** Returns what the kustomization builds, or adds an error with kustomize's own words. */
  Optional<SourceFile> build(KustomizationFile file, List<InputError> errors) {
    try {
      var output = run(file.folder());
      return SourceFile.decode("<kustomize build " + file.folder() + ">", output, errors);
    } catch (IOException e) {
      errors.add(
          new InputError(
              file.path().toString(), 0, "", "kustomize cannot build it: " + e.getMessage()));
      return Optional.empty();
    }
  }

  private byte[] run(Path folder) throws IOException {
    var complaints = Files.createTempFile("chandler-kustomize", ".log");
    try {
      // An absolute path cannot be taken for a flag or a URL.
      var process =
          new ProcessBuilder(program.toString(), verb, folder.toAbsolutePath().toString())
              .redirectError(complaints.toFile())
              .start();
      process.getOutputStream().close();
      try (var in = process.getInputStream()) {
        var output = in.readNBytes(Limits.FILE_BYTES + 1);
        if (output.length > Limits.FILE_BYTES) {
          process.destroy();
          throw new IOException(
              "it gives more than the limit of " + (Limits.FILE_BYTES >> 20) + " MiB; split it");
        }
        int status = process.onExit().join().exitValue();
        if (status != 0) {
          var reason = reason(new String(Files.readAllBytes(complaints), UTF_8).lines());
          throw new IOException(reason.isEmpty() ? program + " exited with " + status : reason);
        }
        return output;
      }
    } finally {
      Files.delete(complaints);
    }
  }

  /** Leaves out the warnings of deprecated fields, which kustomize prints as comments. */
  private static String reason(Stream<String> lines) {
    return lines
        .filter(it -> !it.startsWith("#") && !it.isBlank())
        .map(it -> it.strip().replaceFirst("^(?i)error: ", ""))
        .collect(joining(" "));
  }
}
