package dev.chandler.cli.recipes;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.api.ModuleSource;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.recipes.SourceRules;
import dev.chandler.recipes.init.FirstRecipe;
import dev.chandler.recipes.init.PinnedModule;
import dev.chandler.tofu.source.ModuleSources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler recipes init}. */
@Command(
    name = "init",
    description =
        "Prints a first Recipe for an OpenTofu module, from its variables, outputs and resources.")
final class InitCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "SOURCE",
      description =
          "A folder, a Git URL as URL[//DIR][?ref=REF], a registry's [HOST/]NAMESPACE/NAME/SYSTEM[//DIR][@VERSION], or oci://HOST/REPOSITORY@DIGEST[//DIR].")
  String source;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The Recipe's name. Default: the module's.")
  @Nullable String name;

  @Option(
      names = "--mirror",
      paramLabel = "PREFIX=URL",
      description = "Fetches addresses that start with PREFIX from URL, now and in the Recipe.")
  Map<String, String> mirrors = new LinkedHashMap<>();

  @Option(
      names = "--login",
      paramLabel = "HOST=DIR",
      description =
          "Logs in to HOST with the files in DIR, which are named as a Secret's keys. The Recipe names a Secret after DIR.")
  Map<String, Path> logins = new LinkedHashMap<>();

  @Option(
      names = "--exclude",
      paramLabel = "PATH",
      description = "A file or folder that the module does not need, as in spec.module.exclude.")
  List<String> exclude = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (name != null && (!name.matches(Api.OBJECT_NAME) || name.length() > Api.MAX_NAME_LENGTH)) {
      throw new ParameterException(
          spec.commandLine(), "--name takes lower-case letters, digits and hyphens");
    }
    var sources = new LoginFolders(logins.values()).sources(spec.commandLine());
    var module = fetch(sources);
    var yaml = FirstRecipe.yaml(name == null ? module.name() : name, module);
    var out = spec.commandLine().getOut();
    out.print(yaml);
    out.flush();
    var errors = FirstRecipe.errorsIn(yaml, module);
    if (!errors.isEmpty()) {
      throw new CommandFailure("the Recipe needs changes before it is valid", errors);
    }
    return CommandLine.ExitCode.OK;
  }

  /** There is no Recipe yet, so an error names this command's arguments in place of its fields. */
  private PinnedModule fetch(ModuleSources sources) throws IOException {
    try {
      return PinnedModule.fetch(source, settings(), sources);
    } catch (Failure e) {
      throw new CommandFailure(
          e.advice()
              .replace("spec.module: ", "")
              .replaceAll("(spec.module.credentialsSecret or )?spec.module.logins", "--login")
              .replace("spec.module.credentialsSecret", "--login")
              .replace("spec.module.mirrors", "--mirror")
              .replace("spec.module.exclude", "--exclude")
              .replace("spec.module.registry", "SOURCE")
              .replace("spec.module.path", "//DIR"));
    }
  }

  private ModuleSource settings() {
    var settings =
        Json.convert(
            Map.of(
                "mirrors",
                mirrors,
                "exclude",
                exclude,
                "logins",
                Maps.transformValues(logins, LoginFolders::secretName)),
            ModuleSource.class);
    var problems = SourceRules.problemsOfRoutes(settings);
    if (!problems.isEmpty()) {
      throw new ParameterException(spec.commandLine(), problems.getFirst().toString());
    }
    return settings;
  }
}
