package dev.chandler.aws.bucket;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.BucketSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.Sharing.Extent;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsStackStep;
import dev.chandler.aws.Placement;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.SharedUse;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Has S3 write the bucket's access logs to another Bucket.
 *
 * @param target empty if there are to be no logs
 */
record AccessLogsStep(Placement place, Optional<SharedUse> target, BlueprintContext known)
    implements AwsStackStep {
  private static final String FIELD = "spec.accessLogs.bucket";

  static Optional<Reference> reference(BucketSpec spec) {
    return Optional.ofNullable(spec.accessLogs()).map(it -> new Reference("Bucket", it.bucket()));
  }

  static Optional<SharedUse> use(BucketSpec spec, Placement place, BlueprintContext context) {
    return reference(spec)
        .map(
            it -> {
              var prefix =
                  requireNonNullElse(
                      requireNonNull(spec.accessLogs()).prefix(), place.name() + "/");
              return SharedUse.of(FIELD, it, new Extent(IdentitySpec.Level.Write, prefix), context);
            });
  }

  /**
   * Creates the step.
   *
   * @throws Failure if S3 could not write logs to the target. It would not say so.
   */
  static AccessLogsStep of(Placement place, Optional<SharedUse> wanted, BlueprintContext context) {
    var target = wanted.filter(SharedUse::isWhollyPermitted);
    target.ifPresent(it -> check(place, it));
    return new AccessLogsStep(place, target, context);
  }

  private static void check(Placement place, SharedUse use) {
    var to = use.outputs().as(Destination.class);
    if (use.crossesAccounts() || !to.region().equals(place.region())) {
      throw Failure.invalid(
          FIELD,
          use.owner() + " must be in the same AWS account and region as this bucket",
          "Name another.");
    }
    if (to.kmsKeyArn() != null || to.locksNewObjects()) {
      throw Failure.invalid(
          FIELD,
          use.owner() + " has a KMS key or objectLock.days, and S3 writes no logs to such a bucket",
          "Name another.");
    }
  }

  /** What the target must allow. */
  Optional<Request> request() {
    return target.map(
        use -> {
          var writing =
              Statement.allow(
                      List.of("s3:PutObject"),
                      List.of(
                          use.outputs().as(Destination.class).arn()
                              + "/"
                              + use.wanted().prefix()
                              + "*"))
                  .to("Service", List.of("logging.s3.amazonaws.com"))
                  .and("ArnEquals", "aws:SourceArn", List.of(BucketKind.arn(place)))
                  .and("StringEquals", "aws:SourceAccount", List.of(place.account().accountId()));
          return Request.of(
              use.user(),
              use.owner(),
              "take the access logs",
              Request.Bond.AWAITED,
              Terms.forPolicy(use.wanted(), List.of(writing), List.of()));
        });
  }

  @Override
  public Stack stack() {
    var logging =
        target.map(
            use ->
                new Resource(
                    "aws_s3_bucket_logging",
                    "this",
                    Block.of("bucket", place.name())
                        .and("region", place.region())
                        .and("target_bucket", use.outputs().as(Destination.class).name())
                        .and("target_prefix", use.wanted().prefix())));
    return new Stack(place.account().provider(), logging.stream().toList(), Map.of());
  }

  /** The provider would overwrite the bucket's one logging setting without showing it. */
  @Override
  public Plan plan(StepContext context) {
    if (target.isPresent() && !hasResources(context)) {
      var wanted = target.get().outputs().as(Destination.class).name();
      AwsErrors.unlessAbsent(
              "reading the logging of bucket " + place.name(),
              () ->
                  Optional.ofNullable(
                      place
                          .aws()
                          .s3(place.connection())
                          .getBucketLogging(it -> it.bucket(place.name()))
                          .loggingEnabled()))
          .filter(it -> !wanted.equals(it.targetBucket()))
          .ifPresent(
              it -> {
                throw Failure.permanent(
                    Reason.LinkRefused,
                    "spec.accessLogs: the bucket already logs to "
                        + it.targetBucket()
                        + ", which Chandler did not set",
                    "That has not been changed. Turn it off in AWS, and run chandler reconcile.");
              });
    }
    return RequestStep.onceGranted(request(), known, AwsStackStep.super.plan(context));
  }

  /** The provider has read the setting back, and the target has proven its own policy. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
