package dev.chandler.recipes;

import com.google.common.base.Joiner;
import dev.chandler.api.Api;
import dev.chandler.api.ModuleSource;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.Template;
import dev.chandler.core.kind.WatchesObjects;
import dev.chandler.tofu.source.ModulePackage;
import dev.chandler.tofu.source.ModuleSources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Recipe creates nothing. It is proven once its OpenTofu module has been fetched and the rest of
 * its spec fits that module. Only then does a change reach the Resources that use it.
 */
public record RecipeKind(ModuleSources modules)
    implements Template<RecipeSpec>, WatchesObjects<RecipeSpec> {
  private record Fetched(ModulePackage module) {}

  @Override
  public List<Reference> references(RecipeSpec spec) {
    return List.of();
  }

  @Override
  public List<Reference> watched(String name, RecipeSpec spec) {
    return Stream.ofNullable(spec.module().credentialsSecret())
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
    return Stream.concat(
            recipe.news(before.map(it -> it.as(RecipeOutputs.class))).stream(),
            recipe.doubts().stream())
        .toList();
  }

  @Override
  public String listInstancesCommand() {
    return "kubectl get resources.chandler.dev -A";
  }

  static ModulePackage accepted(ModuleSource source, ModuleSources sources) {
    var inspection = sources.inspect(source);
    if (!inspection.errors().isEmpty()) {
      throw Failure.permanent(
          Reason.ModuleRefused, Joiner.on("; ").join(inspection.errors()), "Fix the module.");
    }
    return inspection.module();
  }

  /**
   * Fetches the module. A source names fixed content, so it is fetched once, and a later outage of
   * the source does not matter.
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
      return new Progress.Done(Outputs.of(new Fetched(accepted(source, modules))));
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
