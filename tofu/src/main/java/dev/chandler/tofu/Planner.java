package dev.chandler.tofu;

import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Plan;
import java.util.function.Function;

/** Plans stacks. The engine is the one implementation; steps reach it through their tools. */
public interface Planner {
  /** What is planned. */
  enum Goal {
    PRESENT,
    REMOVED
  }

  /**
   * Plans against the state that the job has stored.
   *
   * @param triage classes the text of a provider's error
   */
  Plan plan(Stack stack, Goal goal, Job job, Function<String, Failure> triage);
}
