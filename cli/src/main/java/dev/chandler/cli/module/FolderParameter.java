package dev.chandler.cli.module;

import dev.chandler.cli.module.project.Project;
import dev.chandler.sdk.Exemptions;
import dev.chandler.sdk.deploy.ModuleNames;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The {@code DIR} of a module's project. */
final class FolderParameter {
  @Parameters(
      paramLabel = "DIR",
      defaultValue = ".",
      description = "The module's project. Default: the current folder.")
  Path folder;

  Project project() throws IOException {
    return Project.at(folder);
  }

  /**
   * Resolves an argument to a policy module: the deployed module with that name, or else the module
   * in that folder.
   */
  static ModuleNames named(String word, KubernetesClient client, CommandLine command)
      throws IOException {
    var isDeployed =
        word.matches("[a-z0-9-]{1,36}")
            && client.namespaces().withName(Exemptions.MODULE_PREFIX + word).get() != null;
    if (!isDeployed && Files.isRegularFile(Path.of(word, "pom.xml"))) {
      return new ModuleNames(Project.at(Path.of(word)).load(command.getErr()).module().name());
    }
    try {
      return new ModuleNames(word);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(
          command, "\"" + word + "\" is neither a module's name nor a folder with a pom.xml");
    }
  }
}
