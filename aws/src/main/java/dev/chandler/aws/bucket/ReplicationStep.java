package dev.chandler.aws.bucket;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.BucketSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.Sharing.Extent;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsStackStep;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CloudNames;
import dev.chandler.aws.IamRole;
import dev.chandler.aws.Permission;
import dev.chandler.aws.Placement;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.SharedUse;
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
import java.util.stream.Stream;

/**
 * Has S3 copy the bucket's new objects to another Bucket, with a role that can do only that.
 *
 * @param keys every key that the bucket has had
 * @param destination empty if nothing is to be copied
 */
record ReplicationStep(
    BucketSpec spec,
    Placement place,
    List<String> keys,
    Optional<SharedUse> destination,
    BlueprintContext known)
    implements AwsStackStep {
  private static final String FIELD = "spec.replication.bucket";
  private static final String READING =
      "GetObjectVersionAcl GetObjectVersionForReplication GetObjectVersionTagging GetObjectLegalHold GetObjectRetention";
  private static final String WRITING = "ReplicateDelete ReplicateObject ReplicateTags";

  /** Reading is covered by what the boundary allows any role that uses a bucket. */
  static final List<BoundaryShare> BOUNDARY =
      List.of(
          new BoundaryShare(
              BoundaryShare.Purpose.SERVICE_ROLE, Permission.of("s3", WRITING, "::{name}")),
          new BoundaryShare(
              BoundaryShare.Purpose.SERVICE_ROLE,
              Permission.of("kms", "Encrypt", "*").when("StringLike", "kms:ViaService", "s3.*")));

  static Optional<Reference> reference(BucketSpec spec) {
    return Optional.ofNullable(spec.replication()).map(it -> new Reference("Bucket", it.bucket()));
  }

  static Optional<SharedUse> use(BucketSpec spec, BlueprintContext context) {
    var prefix = Optional.ofNullable(spec.replication()).map(BucketSpec.Replication::prefix);
    var wanted = new Extent(IdentitySpec.Level.Write, prefix.orElse(""));
    var needs = List.of(BucketKind.hasObjectLock(spec), spec.kmsKeyArn() != null).toString();
    return reference(spec)
        .map(
            it ->
                SharedUse.of(FIELD, it, wanted, context)
                    .needing(needs, use -> unfitness(spec, use)));
  }

  private static Optional<String> unfitness(BucketSpec spec, SharedUse use) {
    var to = use.outputs().as(Destination.class);
    if (!to.versioned()) {
      return Optional.of("needs spec.versioning");
    }
    if (BucketKind.hasObjectLock(spec) && !to.hasObjectLock()) {
      return Optional.of("needs spec.objectLock, as this bucket has");
    }
    return Optional.of("needs a KMS key, as this bucket has")
        .filter(_ -> spec.kmsKeyArn() != null && to.kmsKeyArn() == null);
  }

  private Placement role() {
    return place.at(place.region(), CloudNames.suffixed(place.name(), "-replication", 64));
  }

  private String roleArn() {
    var account = place.account();
    return "arn:" + account.partition() + ":iam::" + account.accountId() + ":role/" + role().name();
  }

  @Override
  public List<Request> requests() {
    return request().filter(_ -> destination.flatMap(SharedUse::unfit).isEmpty()).stream().toList();
  }

  @Override
  public Optional<Progress> obstacle() {
    return destination.flatMap(it -> it.obstacle(request(), known));
  }

  private Optional<Request> request() {
    return destination.flatMap(it -> it.requestFor(roleArn(), onDestination(it)));
  }

  private List<Statement> onSource(String prefix) {
    var arn = BucketKind.arn(place);
    var reading =
        Stream.of(
            Statement.allow(
                Statement.actions("s3", "GetReplicationConfiguration ListBucket"), List.of(arn)),
            Statement.allow(Statement.actions("s3", READING), List.of(arn + "/" + prefix + "*")));
    var decrypting = BucketAccess.keyUse(List.of("kms:Decrypt"), keys, arn, place.region());
    return Stream.concat(reading, Stream.of(decrypting).filter(_ -> !keys.isEmpty())).toList();
  }

  private static List<Statement> onDestination(SharedUse use) {
    var to = use.outputs().as(Destination.class);
    var writing =
        Statement.allow(
            Statement.actions("s3", WRITING),
            List.of(to.arn() + "/" + use.wanted().prefix() + "*"));
    var encrypting =
        Stream.ofNullable(to.kmsKeyArn())
            .map(
                it ->
                    BucketAccess.keyUse(
                        Statement.actions("kms", "Decrypt Encrypt GenerateDataKey"),
                        List.of(it),
                        to.arn(),
                        to.region()));
    return Stream.concat(Stream.of(writing), encrypting).toList();
  }

  @Override
  public Stack stack() {
    return new Stack(
        place.account().provider(), destination.map(this::resources).orElse(List.of()), Map.of());
  }

  private List<Resource> resources(SharedUse use) {
    var role =
        IamRole.withPermissions(
            "replication",
            role(),
            List.of(Statement.assumedBy("Service", "s3.amazonaws.com")),
            Stream.concat(onSource(use.wanted().prefix()).stream(), onDestination(use).stream())
                .toList());
    var configuration =
        new Resource(
                "aws_s3_bucket_replication_configuration",
                "this",
                Block.of("bucket", place.name())
                    .and("region", place.region())
                    .and("role", role.getFirst().attribute("arn"))
                    .and("rule", rule(use)))
            .after(role);
    return Stream.concat(role.stream(), Stream.of(configuration)).toList();
  }

  private Block rule(SharedUse use) {
    var written = requireNonNull(spec.replication());
    var to = use.outputs().as(Destination.class);
    var key = Optional.ofNullable(to.kmsKeyArn());
    return Block.of("id", "chandler")
        .and("status", "Enabled")
        .and("filter", Block.of("prefix", written.prefix()))
        .and(
            "delete_marker_replication",
            Block.of(
                "status", Boolean.TRUE.equals(written.deleteMarkers()) ? "Enabled" : "Disabled"))
        .and(
            "source_selection_criteria",
            key.map(_ -> Block.of("sse_kms_encrypted_objects", Block.of("status", "Enabled")))
                .orElse(null))
        .and(
            "destination",
            Block.of("bucket", to.arn())
                .and("storage_class", written.storageClass())
                .and(
                    "encryption_configuration",
                    key.map(it -> Block.of("replica_kms_key_id", it)).orElse(null)));
  }

  /** The provider would overwrite the bucket's one replication setting without showing it. */
  @Override
  public Plan plan(StepContext context) {
    if (destination.isPresent() && !hasResources(context)) {
      AwsErrors.unlessAbsent(
              "reading the replication of bucket " + place.name(),
              () ->
                  Optional.ofNullable(
                      place
                          .aws()
                          .s3(place.connection())
                          .getBucketReplication(it -> it.bucket(place.name()))
                          .replicationConfiguration()))
          .filter(it -> !roleArn().equals(it.role()))
          .ifPresent(
              it -> {
                throw Failure.permanent(
                    Reason.LinkRefused,
                    "spec.replication: the bucket already replicates as "
                        + it.role()
                        + ", which Chandler did not set",
                    "That has not been changed. Remove it in AWS, and run chandler reconcile.");
              });
    }
    return AwsStackStep.super.plan(context.withoutAdoption());
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(
        destination.isEmpty()
            ? Outputs.NONE
            : Outputs.note(
                "replication",
                "Objects are replicated from now on, and Chandler has not tried to copy one"));
  }
}
