package dev.chandler.tofu;

import dev.chandler.core.Plan;
import dev.chandler.core.StepContext;

/** Plans stacks. The engine is the one implementation. */
public interface Planner {
  /** Whether the plan is to make the resources exist or to remove them. */
  enum Goal {
    PRESENT,
    REMOVED
  }

  /** Plans against the state that is stored in the step's context. */
  Plan plan(Stack stack, Goal goal, StepContext context, CloudRules rules);
}
