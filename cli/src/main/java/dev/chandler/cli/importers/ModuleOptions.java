package dev.chandler.cli.importers;

import com.google.common.base.Splitter;
import dev.chandler.api.RecipeSpec;
import dev.chandler.cli.recipes.LoginFolders;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Translator;
import dev.chandler.importers.module.CallRecipe;
import dev.chandler.importers.module.ExportedResource;
import dev.chandler.importers.module.ModuleTranslator;
import dev.chandler.importers.terraform.State;
import dev.chandler.manifests.files.ManifestReader;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.recipes.BuiltInRecipes;
import dev.chandler.recipes.RecipeOutputs;
import dev.chandler.tofu.source.ModuleSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flags of {@code import terraform} with which a module's instance moves whole. */
final class ModuleOptions {

  @Option(
      names = "--recipe",
      paramLabel = "MODULE=FILE",
      description =
          "Makes a Resource of each instance of this module, such as module.db, with the Recipe in FILE or the built-in one of that name. May be repeated.")
  List<String> recipes = new ArrayList<>();

  @Option(
      names = "--config",
      paramLabel = "DIR",
      description =
          "The folder of the old root module, from which those Resources get their inputs.")
  @Nullable Path configuration;

  @Option(
      names = "--login",
      paramLabel = "DIR",
      description =
          "Stands for the Secret that a Recipe names as a login: DIR has its name, and a file for each key. May be repeated.")
  List<Path> logins = new ArrayList<>();

  /** The translators of whole modules, followed by the others. */
  List<Translator> before(List<Translator> others, List<State> states, CommandLine command)
      throws IOException {
    var all = new ArrayList<Translator>();
    if (!recipes.isEmpty()) {
      var sources = new LoginFolders(logins).sources(command);
      var given = recipes.stream().map(it -> read(it, sources, command)).toList();
      all.add(new ModuleTranslator(states, given, Optional.ofNullable(configuration)));
    } else if (configuration != null || !logins.isEmpty()) {
      throw new ParameterException(command, "--config and --login need --recipe");
    } else {
      for (var state : states) {
        ExportedResource.beside(state).ifPresent(all::add);
      }
    }
    all.addAll(others);
    return all;
  }

  private static CallRecipe read(String flag, ModuleSources sources, CommandLine command) {
    // A key may have an equals sign in it.
    var parts = Splitter.onPattern("=(?![^\\[]*\"])").limit(2).splitToList(flag);
    if (parts.size() < 2) {
      throw new ParameterException(
          command, "--recipe takes MODULE=FILE, such as module.db=db.yaml");
    }
    var recipe = recipeAt(parts.getLast());
    try {
      return new CallRecipe(
          parts.getFirst(), recipe.getKey(), RecipeOutputs.fetch(recipe.getValue(), sources));
    } catch (Failure failure) {
      throw new CommandFailure("--recipe: " + parts.getLast() + ": " + failure.advice());
    }
  }

  private static Map.Entry<String, RecipeSpec> recipeAt(String place) {
    var builtIn = BuiltInRecipes.entry(place).filter(_ -> !Files.isRegularFile(Path.of(place)));
    if (builtIn.isPresent()) {
      return Map.entry(place, builtIn.get().recipe());
    }
    var found =
        new ManifestReader(AllKinds.OFFLINE, List.of())
            .read(List.of(Path.of(place)), false, Optional.empty()).valid().stream()
                .filter(it -> it.kind().equals("Recipe"))
                .toList();
    if (found.size() != 1) {
      throw new CommandFailure(
          "--recipe: " + place + " must have one Recipe, and has " + found.size());
    }
    return Map.entry(
        found.getFirst().name(), Json.convert(found.getFirst().writtenSpec(), RecipeSpec.class));
  }
}
