package dev.chandler.aws.links;

import dev.chandler.aws.AwsStackStep;
import dev.chandler.core.StepContext;

/** The step that has a kind's main resource, and whose removal comes last. */
public interface MainStep extends AwsStackStep {

  /** Asks first, so that a resource which turns out to hold data has not lost its links. */
  @Override
  default void checkRemovable(StepContext context) {
    if (context.ledger().entry().storedAnywhere(STATE).size() > 1) {
      try (var plan = planRemoval(context)) {
        plan.check();
      }
    }
  }
}
