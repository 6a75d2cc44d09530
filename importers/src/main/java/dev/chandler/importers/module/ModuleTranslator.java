package dev.chandler.importers.module;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.CommandFailure;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import dev.chandler.importers.module.CallArguments.Argument;
import dev.chandler.importers.terraform.State;
import dev.chandler.recipes.RecipeOutputs;
import dev.chandler.recipes.init.Declaration;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes a Resource of each instance of the calls that have been given a Recipe. It must go before
 * the translators of single resources.
 */
public final class ModuleTranslator implements Translator {

  private record Drafted(
      ModulePath call, RecipeOutputs recipe, Optional<Map<String, Argument>> arguments) {}

  private final List<State> states;
  private final List<CallRecipe> recipes;
  private final Optional<Configuration> configuration;
  private final Map<Draft, Drafted> drafted = new HashMap<>();
  private final Set<String> names = new HashSet<>();

  /**
   * Reads the old configuration.
   *
   * @param folder that of its root module, if the user has given it
   */
  public ModuleTranslator(List<State> states, List<CallRecipe> recipes, Optional<Path> folder) {
    this.states = states;
    this.recipes = recipes;
    this.configuration = folder.map(Configuration::new);
    if (folder.isPresent() && states.size() > 1) {
      throw new CommandFailure("--config describes one state. Import each state by itself");
    }
  }

  @Override
  public void draft(Drafts drafts) {
    var seen = new HashSet<String>();
    for (var recipe : recipes) {
      var instances =
          states.stream().flatMap(it -> ModuleInstance.of(recipe.path(), it).stream()).toList();
      if (instances.isEmpty()) {
        throw new CommandFailure(
            "--recipe: no resource is in "
                + recipe.call()
                + ". terraform state list shows the addresses");
      }
      for (var instance : instances) {
        for (var resource : instance.resources()) {
          if (!seen.add(resource.place())) {
            throw new CommandFailure(
                "--recipe: " + resource.address() + " is in two of the modules. Name only one");
          }
        }
        draft(instance, recipe, drafts);
      }
    }
  }

  private void draft(ModuleInstance instance, CallRecipe given, Drafts drafts) {
    var recipe = given.recipe();
    var stranger =
        instance.resources().stream()
            .filter(it -> !recipe.module().types().contains(it.type()))
            .findFirst();
    if (stranger.isPresent()) {
      instance.leave(
          drafts,
          "since the module of Recipe %s has no %s. Use the same module, at the same version"
              .formatted(given.name(), stranger.get().type()));
      return;
    }
    var main =
        recipe.terms().imports().stream()
            .flatMap(it -> instance.at(it.to()).stream())
            .findFirst()
            .orElseGet(instance::likelyMain);
    var arguments = configuration.flatMap(it -> CallArguments.of(instance.path(), it));
    var name = InstanceName.of(instance, main, recipe, arguments.orElse(Map.of()));
    instance
        .adopt(drafts, main, given.name(), name.name())
        .ifPresent(
            draft -> {
              instance.keepCommonTags(draft);
              noteName(draft, name, instance.path());
              noteBoundary(draft, recipe);
              instance.keepState(draft, drafts);
              drafted.put(draft, new Drafted(instance.path(), recipe, arguments));
            });
  }

  private void noteName(Draft draft, InstanceName name, ModulePath call) {
    if (name.isGuess()) {
      draft.remark(
          Remark.Kind.TASK,
          "check that spec.name is the name that "
              + call
              + " was given. It cannot be changed once it is applied");
    }
    var spec = draft.spec();
    if (!names.add(
        List.of(draft.account(), spec.path("region"), spec.path("recipe"), name.name())
            .toString())) {
      draft.remark(
          Remark.Kind.TASK,
          "another Resource of this Recipe has the same spec.name. In the Recipe's given, map Name to a variable that differs between them");
    }
  }

  private static void noteBoundary(Draft draft, RecipeOutputs recipe) {
    if (recipe.given().containsValue(RecipeSpec.Fact.PermissionsBoundary)
        && draft.taken().stream().anyMatch(it -> it.type().equals("aws_iam_role"))) {
      draft.remark(
          Remark.Kind.TASK,
          "the Recipe gives the module the Account's permissions boundary, and adoption refuses to change a role's. If they differ, set that variable in the Recipe's values or nulls");
    }
  }

  /** Takes the inputs only now, since they may name other objects. */
  @Override
  public void link(Draft draft, Drafts drafts) {
    var it = requireNonNull(drafted.get(draft));
    var secrets =
        Maps.filterValues(Declaration.of("variable", it.recipe().module()), Declaration::isSecret);
    var inputs = new CallInputs(draft, drafts, it.call(), it.recipe(), secrets.keySet());
    it.arguments().ifPresentOrElse(inputs::take, inputs::askForAll);
  }
}
