package dev.chandler.tofu;

import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;

/** A step that OpenTofu carries out. */
public interface StackStep extends Step {
  /** The name under which the step's context stores its OpenTofu state. */
  String STATE = "state";

  Stack stack();

  CloudRules rules();

  Planner planner();

  @Override
  default boolean seesOwner() {
    return true;
  }

  /**
   * The stack to plan: the spec's stack, adjusted for changes that the cloud has made by itself,
   * such as grown storage.
   */
  default Stack fitted(StepContext context, Planner.Goal goal) {
    return stack();
  }

  /**
   * Whether both the stack and its state have no resources. Such a step needs no OpenTofu run, and
   * so waits for no worker.
   */
  private boolean isIdle(StepContext context) {
    return stack().resources().isEmpty() && stack().module() == null && !hasResources(context);
  }

  /** Whether the step's state has any resource. */
  default boolean hasResources(StepContext context) {
    return context
        .stored(STATE)
        .filter(it -> !Json.read(it).path("resources").isEmpty())
        .isPresent();
  }

  @Override
  default String fingerprint() {
    return Json.digest(Rendering.of(stack()));
  }

  @Override
  default Plan plan(StepContext context) {
    return isIdle(context)
        ? Plan.nothing(Outputs.NONE)
        : planner()
            .plan(fitted(context, Planner.Goal.PRESENT), Planner.Goal.PRESENT, context, rules());
  }

  @Override
  default Plan planAccess(StepContext context) {
    return isIdle(context)
        ? Plan.nothing(Outputs.NONE)
        : new AccessPlanner(fitted(context, Planner.Goal.PRESENT), planner(), rules(), context)
            .plan();
  }

  /** The main resource, and whatever holds data in a module. */
  @Override
  default boolean needs(String resource) {
    var stack = stack();
    return stack.resources().stream().limit(1).anyMatch(it -> it.address().equals(resource))
        || (stack.module() != null
            && resource.startsWith(ModuleCall.PREFIX)
            && stack.module().holdsData(resource));
  }

  @Override
  default Plan planRemoval(StepContext context) {
    return isIdle(context)
        ? Plan.nothing(Outputs.NONE)
        : planner()
            .plan(fitted(context, Planner.Goal.REMOVED), Planner.Goal.REMOVED, context, rules());
  }
}
