package dev.chandler.aws.bucket;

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
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.LoggingEnabled;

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
    var prefix = Optional.ofNullable(spec.accessLogs()).map(BucketSpec.AccessLogs::prefix);
    var wanted = new Extent(IdentitySpec.Level.Write, prefix.orElse(place.name() + "/"));
    return reference(spec)
        .map(
            it ->
                SharedUse.of(FIELD, it, wanted, context).needing("", use -> unfitness(place, use)));
  }

  /** Why S3 could not write logs to the target. S3 itself would not say. */
  private static Optional<String> unfitness(Placement place, SharedUse use) {
    var to = use.outputs().as(Destination.class);
    if (use.crossesAccounts() || !to.region().equals(place.region())) {
      return Optional.of("must be in the same AWS account and region as this bucket");
    }
    return Optional.of("has a KMS key or objectLock.days, and S3 writes no logs to such a bucket")
        .filter(_ -> to.kmsKeyArn() != null || to.locksNewObjects());
  }

  @Override
  public List<Request> requests() {
    return request().filter(_ -> target.flatMap(SharedUse::unfit).isEmpty()).stream().toList();
  }

  @Override
  public Optional<Progress> obstacle() {
    return target.flatMap(it -> it.obstacle(request(), known));
  }

  /** What the target must allow. */
  private Optional<Request> request() {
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
                  .toServices(
                      List.of("logging.s3.amazonaws.com"),
                      place.account().accountId(),
                      List.of(BucketKind.arn(place)));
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
                            .and("target_prefix", use.wanted().prefix()))
                    .settingFoundBy(
                        new Resource.Setting(
                            new BucketLookup(place).id(), () -> presentTarget().isPresent())));
    var kept = logging.map(it -> place.keepingUnset(it, "target_grant target_object_key_format"));
    return new Stack(place.account().provider(), kept.stream().toList(), Map.of());
  }

  /** The name of the bucket that gets the logs now. */
  private Optional<String> presentTarget() {
    return AwsErrors.unlessAbsent(
            "reading the logging of bucket " + place.name(),
            () ->
                Optional.ofNullable(
                    place
                        .aws()
                        .s3(place.connection())
                        .getBucketLogging(it -> it.bucket(place.name()))
                        .loggingEnabled()))
        .map(LoggingEnabled::targetBucket);
  }

  /** The provider would overwrite the bucket's one logging setting without showing it. */
  @Override
  public Plan plan(StepContext context) {
    if (target.isPresent() && !hasResources(context)) {
      var wanted = target.get().outputs().as(Destination.class).name();
      presentTarget()
          .filter(it -> !wanted.equals(it))
          .ifPresent(
              it -> {
                throw Failure.permanent(
                    Reason.LinkRefused,
                    "spec.accessLogs: the bucket already logs to "
                        + it
                        + ", which Chandler did not set",
                    "That has not been changed. Turn it off in AWS, and run chandler reconcile.");
              });
    }
    return AwsStackStep.super.plan(context);
  }

  /** The provider has read the setting back, and the target has proven its own policy. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(
        target.isEmpty()
            ? Outputs.NONE
            : Outputs.note(
                "logs", "Chandler has not waited for an access log, which can take hours"));
  }
}
