package dev.chandler.tofu;

import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;

/** Plans stacks. The engine is the one implementation. */
public interface Planner {
  /** What is planned. */
  enum Goal {
    PRESENT,
    REMOVED
  }

  /** Plans against the state that the job has stored. */
  Plan plan(Stack stack, Goal goal, StepContext context, CloudRules rules);
}
