package dev.chandler.kinds.databricks;

import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.kinds.aws.AwsStackStep;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.kinds.bucket.BucketKind;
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
public record AwsSide(Stack stack, List<Placement> buckets, boolean forced)
    implements AwsStackStep {
  @Override
  public Plan plan(Job job) {
    return AwsStackStep.super.plan(job.withoutAdoption());
  }

  @Override
  public void checkRemovable(Job job) {
    if (!forced) {
      buckets.forEach(it -> requireEmpty(it, job));
    }
  }

  private static void requireEmpty(Placement bucket, Job job) {
    try {
      BucketKind.requireEmpty(bucket, job.tools());
    } catch (Failure failure) {
      throw failure.reason() == Reason.NotEmpty ? Contents.refusal(failure.message()) : failure;
    }
  }

  /** The provider goes by state, which lacks a forceDestroy that was set after the last apply. */
  @Override
  public Stack fitted(Job job, Planner.Goal goal) {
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
  public Progress prove(Job job, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
