package dev.chandler.tofu;

import dev.chandler.core.Plan;
import java.util.List;

/** A plan that OpenTofu has made, as every plan of a {@link Planner} is but a routine one. */
public interface StackPlan extends Plan {
  /** Every managed resource, whether it changes or not, as the plan has just read it. */
  List<ResourceChange> resources();
}
