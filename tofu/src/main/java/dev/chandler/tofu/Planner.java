package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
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

  /** A resource's attributes in the step's stored state; not an object if it is not there. */
  JsonNode attributes(StepContext context, String address);
}
