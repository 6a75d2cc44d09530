package dev.chandler.tofu;

import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Step;

/** A step that OpenTofu carries out. */
public interface StackStep extends Step {
  /** The name under which a job stores its OpenTofu state. */
  String STATE = "state";

  Stack stack();

  CloudRules rules();

  @Override
  default boolean seesOwner() {
    return true;
  }

  /** The stack to plan: that of the spec, fitted to what the cloud has done by itself. */
  default Stack fitted(Job job, Planner.Goal goal) {
    return stack();
  }

  /** Whether it has nothing, and never had, so that it needs no run and waits behind none. */
  private boolean isIdle(Job job) {
    return stack().resources().isEmpty()
        && stack().module() == null
        && job.stored(STATE).filter(it -> !Json.read(it).path("resources").isEmpty()).isEmpty();
  }

  @Override
  default String fingerprint() {
    return Json.digest(Rendering.of(stack()));
  }

  @Override
  default Plan plan(Job job) {
    return isIdle(job)
        ? Plan.nothing(Outputs.NONE)
        : job.tools()
            .get(Planner.class)
            .plan(fitted(job, Planner.Goal.PRESENT), Planner.Goal.PRESENT, job, rules());
  }

  @Override
  default Plan planRemoval(Job job) {
    return isIdle(job)
        ? Plan.nothing(Outputs.NONE)
        : job.tools()
            .get(Planner.class)
            .plan(fitted(job, Planner.Goal.REMOVED), Planner.Goal.REMOVED, job, rules());
  }
}
