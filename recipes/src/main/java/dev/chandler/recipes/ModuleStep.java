package dev.chandler.recipes;

import dev.chandler.api.RecipeSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsRules;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.recipes.state.StateAdoption;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Recipe's OpenTofu module.
 *
 * @param adoption null unless the spec names a state to start from
 */
record ModuleStep(
    AwsGateways gateways,
    Stack stack,
    ModuleCall module,
    ModuleProviders providers,
    SecretInputs secrets,
    boolean forced,
    List<RecipeSpec.Lossy> lossy,
    AsFound asFound,
    @Nullable StateAdoption adoption)
    implements StackStep {
  private static final Pattern PREVENTS_DESTROY =
      Pattern.compile("prevent_destroy\"?\\s*[=:]\\s*+(?!false)");

  /**
   * Leaves out the list of resources that hold data. That list changes no resource, so editing it
   * must not invalidate an approval.
   */
  @Override
  public String fingerprint() {
    var own =
        Json.digest(
            Stream.of(Rendering.of(stack), module.files(), Rendering.secrets(stack))
                .filter(it -> !it.isEmpty())
                .toList());
    return adoption == null ? own : Json.digest(List.of(own, adoption.fingerprint()));
  }

  @Override
  public Plan plan(StepContext context) {
    if (adoption != null) {
      if (!hasResources(context)) {
        return adoption.plan(this, context);
      }
      adoption.checkIsFor(this, context);
    }
    return asFound.refusingToRemake(StackStep.super.plan(context));
  }

  /** Adds the providers that only state refers to, since their resources are yet to be removed. */
  @Override
  public Stack fitted(StepContext context, Planner.Goal goal) {
    if (goal == Planner.Goal.PRESENT) {
      secrets.check();
    }
    return withProvidersOfState(stack, context);
  }

  private Stack withProvidersOfState(Stack wanted, StepContext context) {
    return wanted.plusProviders(
        context
            .stored(STATE)
            .map(it -> Engine.providersIn(it, providers::configured))
            .orElse(List.of()));
  }

  @Override
  public Planner planner() {
    return gateways.planner();
  }

  @Override
  public CloudRules rules() {
    return new AwsRules(gateways, stack, forced, lossy);
  }

  /**
   * Plans the removal, from state alone if the module cannot be evaluated. The last inputs or
   * revision may be invalid, and a deleted object can no longer be fixed by an edit. There is no
   * such fallback if the module uses {@code prevent_destroy}.
   */
  @Override
  public Plan planRemoval(StepContext context) {
    try {
      return StackStep.super.planRemoval(context);
    } catch (Failure failure) {
      var forbids = module.files().values().stream().anyMatch(PREVENTS_DESTROY.asPredicate());
      if (forbids || !Set.of(Reason.InvalidSpec, Reason.ModuleRefused).contains(failure.reason())) {
        throw failure;
      }
      var empty =
          new ModuleCall(
              Map.of("main.tf", ""),
              "",
              Set.of(),
              Block.EMPTY,
              module.precious(),
              List.of(),
              Set.of());
      var bare = new Stack(stack.provider(), stack.resources(), Map.of(), Set.of(), empty);
      return gateways
          .planner()
          .plan(withProvidersOfState(bare, context), Planner.Goal.REMOVED, context, rules());
    }
  }

  /**
   * The provider has already waited for each resource and read it back. For a new object, this also
   * checks that the Recipe's imports find each resource by name.
   */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return stack.resources().stream()
        .filter(_ -> context.isNew())
        .flatMap(it -> Stream.ofNullable(it.lookup()))
        .filter(it -> it.find() instanceof Lookup.Absent)
        .findFirst()
        .map(
            it ->
                context
                    .backoff()
                    .waitUntilDeadline(
                        "AWS does not show "
                            + it.id()
                            + " yet, which the Recipe's spec.imports says that the module makes"))
        .orElse(new Progress.Done(Outputs.NONE));
  }
}
