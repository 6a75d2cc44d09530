package dev.chandler.recipes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import dev.chandler.api.Api;
import dev.chandler.api.ModuleSource;
import dev.chandler.api.Recipe;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.ReviewsSpec;
import dev.chandler.core.kind.Template;
import dev.chandler.core.kind.WatchesObjects;
import dev.chandler.tofu.source.ModuleInspection;
import dev.chandler.tofu.source.ModulePackage;
import dev.chandler.tofu.source.ModuleSources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A Recipe creates nothing. It is proven once its OpenTofu module has been fetched and the rest of
 * its spec fits that module. Only then does a change reach the Resources that use it.
 */
public record RecipeKind(ModuleSources modules)
    implements Template<RecipeSpec>, WatchesObjects<RecipeSpec>, ReviewsSpec<RecipeSpec> {
  private record Fetched(ModulePackage module) {}

  @Override
  public List<Reference> references(RecipeSpec spec) {
    return List.of();
  }

  @Override
  public List<Reference> watched(String name, RecipeSpec spec) {
    return Stream.concat(
            Stream.ofNullable(spec.module().credentialsSecret()),
            spec.module().logins().values().stream())
        .distinct()
        .map(it -> new Reference("Secret", Api.NAMESPACE + "/" + it))
        .toList();
  }

  @Override
  public List<Problem> problems(RecipeSpec spec) {
    return RecipeRules.problems(spec);
  }

  @Override
  public Blueprint blueprint(RecipeSpec spec, BlueprintContext context) {
    return new Blueprint(
        Map.of(),
        Outputs.NONE,
        List.of(
            new Stage("module", _ -> new Fetch(modules, spec.module())),
            new Stage("terms", _ -> new Terms(spec))),
        _ -> Optional.empty());
  }

  @Override
  public List<String> describeChange(Optional<Outputs> before, Outputs after) {
    var recipe = after.as(RecipeOutputs.class);
    return Streams.concat(
            recipe.news(before.map(it -> it.as(RecipeOutputs.class))).stream(),
            RecipePins.news(before, after),
            recipe.doubts().stream())
        .toList();
  }

  /** The Identities whose policies follow {@code spec.access} are not in the Recipe's plan. */
  @Override
  public Set<Impact> impactsOf(String field, JsonNode before, JsonNode after) {
    return field.equals("access") ? Impact.onAccess(!after.isEmpty(), !before.isEmpty()) : Set.of();
  }

  @Override
  public Optional<String> pinsField() {
    return Optional.of(Recipe.PINS);
  }

  @Override
  public Optional<Outputs> outputsWithoutCluster(RecipeSpec spec) {
    try {
      return Optional.of(Outputs.of(RecipeOutputs.fetch(spec, RecipeManifests.SOURCES)));
    } catch (Failure reportedByRecipeManifests) {
      return Optional.empty();
    }
  }

  @Override
  public String listInstancesCommand() {
    return "kubectl get resources.chandler.dev -A";
  }

  static ModulePackage accepted(ModuleSource source, ModuleSources sources) {
    return accepted(sources.inspect(source));
  }

  private static ModulePackage accepted(ModuleInspection inspection) {
    if (!inspection.errors().isEmpty()) {
      throw Failure.permanent(
          Reason.ModuleRefused, Joiner.on("; ").join(inspection.errors()), "Fix the module.");
    }
    return inspection.module();
  }

  /**
   * Fetches the module. That happens only when its source changes, so a later outage of the source
   * does not matter. Whatever was pinned before then stays so, unless the source says otherwise.
   */
  private record Fetch(ModuleSources modules, ModuleSource source) implements ProofStep {
    @Override
    public String fingerprint() {
      return Json.digest(source);
    }

    @Override
    public boolean isCheckedForDrift() {
      return false;
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      var inspection = modules.inspect(source, RecipePins.recordedIn(context.ledger().entry()));
      return new Progress.Done(
          Outputs.of(new Fetched(accepted(inspection)))
              .plus(Outputs.of(new RecipePins(inspection.pins()))));
    }
  }

  private record Terms(RecipeSpec spec) implements ProofStep {
    @Override
    public String fingerprint() {
      return Json.digest(spec);
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      var recipeOutputs = RecipeOutputs.checked(spec, outputs.as(Fetched.class).module());
      return new Progress.Done(Outputs.of(Outputs.of(recipeOutputs)).without("module"));
    }
  }
}
