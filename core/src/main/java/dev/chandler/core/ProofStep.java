package dev.chandler.core;

/** A step that creates nothing, and only waits until something works. */
public interface ProofStep extends Step {
  @Override
  default Plan plan(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  default Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }
}
