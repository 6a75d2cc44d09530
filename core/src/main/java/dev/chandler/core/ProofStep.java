package dev.chandler.core;

/** A step that makes nothing, and only waits until something works. */
public interface ProofStep extends Step {
  @Override
  default Plan plan(Job job) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  default Plan planRemoval(Job job) {
    return Plan.nothing(Outputs.NONE);
  }
}
