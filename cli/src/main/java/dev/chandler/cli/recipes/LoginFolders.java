package dev.chandler.cli.recipes;

import dev.chandler.aws.CloudAccount;
import dev.chandler.tofu.source.ModuleSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * The folders of {@code --login}. Each stands for the Secret of its name, with a file for a key.
 */
public record LoginFolders(Collection<Path> folders) {

  /** Fetches modules with these logins. */
  public ModuleSources sources(CommandLine command) throws IOException {
    var secrets = new HashMap<String, Map<String, String>>();
    for (var folder : folders) {
      var keys = keysIn(folder);
      if (!secrets.computeIfAbsent(secretName(folder), _ -> keys).equals(keys)) {
        throw new ParameterException(
            command, "--login names two folders called " + secretName(folder));
      }
    }
    return new ModuleSources(
        it -> Optional.ofNullable(secrets.get(it)), CloudAccount.MODULE_PROVIDER);
  }

  static String secretName(Path folder) {
    return String.valueOf(folder.toAbsolutePath().normalize().getFileName());
  }

  private static Map<String, String> keysIn(Path folder) throws IOException {
    var keys = new HashMap<String, String>();
    try (var files = Files.newDirectoryStream(folder, Files::isRegularFile)) {
      for (var file : files) {
        keys.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return keys;
  }
}
