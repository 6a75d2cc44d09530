package dev.chandler.databricks;

import dev.chandler.aws.AwsStackStep;
import dev.chandler.aws.Placement;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Stack;
import java.util.List;

/**
 * The buckets and IAM roles of a Lakehouse or a Catalog. Their names are derived, so {@code
 * spec.adopt} never applies to them. This step proves nothing itself: later steps check that
 * Databricks can use them.
 *
 * @param buckets the buckets that must be empty before a removal removes anything
 * @param forced whether the spec allows deleting the buckets with their contents
 */
public record AwsResourcesStep(
    Placement place, Stack stack, List<Placement> buckets, boolean forced) implements AwsStackStep {
  @Override
  public Plan plan(StepContext context) {
    return AwsStackStep.super.plan(context.withoutAdoption());
  }

  @Override
  public void checkRemovable(StepContext context) {
    if (!forced) {
      buckets.forEach(AwsResourcesStep::requireEmpty);
    }
  }

  private static void requireEmpty(Placement bucket) {
    try {
      BucketKind.requireEmpty(bucket);
    } catch (Failure failure) {
      throw failure.reason() == Reason.NotEmpty ? Contents.refusal(failure.message()) : failure;
    }
  }

  /**
   * Sets force_destroy on the buckets for a forced removal. The provider reads that flag from the
   * state, which lacks it if forceDestroy was set after the last apply.
   */
  @Override
  public Stack fitted(StepContext context, Planner.Goal goal) {
    if (goal != Planner.Goal.REMOVED || !forced) {
      return stack;
    }
    var resources =
        stack.resources().stream()
            .map(
                it ->
                    it.type().equals("aws_s3_bucket")
                        ? it.removedWith(Block.of("force_destroy", true))
                        : it)
            .toList();
    return new Stack(stack.provider(), resources, stack.outputs(), stack.precious());
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
