package dev.chandler.tofu;

import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Plan;
import dev.chandler.core.Step;

/** A step that OpenTofu carries out. */
public interface StackStep extends Step {
  /** The name under which a job stores its OpenTofu state. */
  String STATE = "state";

  Stack stack();

  Triage triage();

  @Override
  default String fingerprint() {
    return Json.digest(Rendering.of(stack()));
  }

  @Override
  default Plan plan(Job job) {
    return job.tools().get(Planner.class).plan(stack(), Planner.Goal.PRESENT, job, triage());
  }

  @Override
  default Plan planRemoval(Job job) {
    return job.tools().get(Planner.class).plan(stack(), Planner.Goal.REMOVED, job, triage());
  }
}
