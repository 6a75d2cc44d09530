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
 * The buckets and roles of a Lakehouse or a Catalog. They have derived names, so they are never
 * what {@code spec.adopt} means. Databricks' use of them is their proof.
 *
 * @param buckets those that a removal must find empty, before it removes anything else
 * @param forced whether the spec lets them go with what is in them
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

  /** The provider goes by state, which lacks a forceDestroy that was set after the last apply. */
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
