package dev.chandler.cli.importers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import dev.chandler.api.Drift;
import dev.chandler.core.CommandFailure;
import dev.chandler.importers.estate.ImportText;
import dev.chandler.importers.estate.SecretsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Where an import's text goes. Passwords go only to a file that no other user can read. */
final class ImportOutput {

  private static final String SECRETS = "secrets.yaml";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Writes the manifests and all else as files in this folder, and prints only the report.")
  @Nullable Path folder;

  @Option(
      names = "--secrets",
      paramLabel = "FILE",
      description =
          "The file for the Secrets that hold passwords. Default: secrets.yaml in the folder of --out, or else NAMESPACE-secrets.yaml.")
  @Nullable Path secrets;

  @Option(
      names = "--drift",
      paramLabel = "Report",
      description = "Sets spec.drift. With Report, the objects only watch, and change nothing.")
  @Nullable Drift drift;

  void write(ImportText text, CommandLine command) throws IOException {
    var translation = text.translation();
    Optional.ofNullable(drift).ifPresent(translation::setDrift);
    var files = new LinkedHashMap<Path, String>();
    var secretsFile = secretsFile(translation.target().namespace());
    var secretText = new SecretsFile(translation.objects()).text();
    secretText.ifPresent(it -> files.put(secretsFile, it));
    var into = folder;
    if (into != null) {
      text.files().forEach(it -> files.put(into.resolve(it.file()), it.text()));
    }
    requireNothingLost(files);
    if (into != null) {
      requireNothingStale(into, files.keySet());
    }
    for (var file : files.entrySet()) {
      create(file.getKey(), file.getValue(), file.getKey().equals(secretsFile));
    }
    if (into == null) {
      command.getOut().print(text.whole());
      command.getOut().flush();
    } else if (secretText.isPresent() && secrets == null) {
      ignoreSecrets(into);
    }
    text.report().forEach(command.getErr()::println);
    if (into != null) {
      command.getErr().println("Wrote " + into + ".");
    }
    if (secretText.isPresent()) {
      command
          .getErr()
          .println(
              "The passwords are in " + secretsFile + ". Apply that file, and keep it out of Git.");
    }
  }

  private Path secretsFile(String namespace) {
    return secrets != null
        ? secrets
        : folder == null ? Path.of(namespace + "-" + SECRETS) : folder.resolve(SECRETS);
  }

  /**
   * Refuses before anything is written, since an earlier file may have been edited, or hold the
   * only copy of a password.
   */
  private void requireNothingLost(Map<Path, String> files) throws IOException {
    for (var file : files.entrySet()) {
      var path = file.getKey();
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)
          && !(Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
              && Arrays.equals(Files.readAllBytes(path), file.getValue().getBytes(UTF_8)))) {
        throw new CommandFailure(
            path
                + " exists, and differs. Nothing was written. Move it away, or choose another "
                + (folder != null && path.startsWith(folder) ? "--out" : "--secrets"));
      }
    }
  }

  /** An earlier import's script or blocks would release what this import leaves behind. */
  private static void requireNothingStale(Path folder, Set<Path> written) throws IOException {
    for (var file : Files.isDirectory(folder) ? MoreFiles.listFiles(folder) : List.<Path>of()) {
      if (file.getFileName().toString().matches("(removed|state-rm)(-\\d+)?[.](tf|sh)")
          && !written.contains(file)) {
        throw new CommandFailure(
            file
                + " is from another import. Nothing was written. Move it away, or choose another --out");
      }
    }
  }

  private static void ignoreSecrets(Path folder) throws IOException {
    var file = folder.resolve(".gitignore");
    if (!Files.exists(file) || !Files.readAllLines(file, ISO_8859_1).contains(SECRETS)) {
      Files.writeString(
          file, "\n" + SECRETS + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  private static void create(Path file, String text, boolean isSecret) throws IOException {
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Files.deleteIfExists(file);
    if (isSecret) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    Files.writeString(file, text);
  }
}
