package dev.chandler.tofu;

import dev.chandler.core.Job;
import dev.chandler.core.Plan;

/** Plans stacks. The engine is the one implementation; steps reach it through their tools. */
public interface Planner {
  /** What is planned. */
  enum Goal {
    PRESENT,
    REMOVED
  }

  /** Plans against the state that the job has stored. */
  Plan plan(Stack stack, Goal goal, Job job, CloudRules rules);
}
