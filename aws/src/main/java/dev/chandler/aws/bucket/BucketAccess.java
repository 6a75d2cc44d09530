package dev.chandler.aws.bucket;

import com.google.common.collect.Streams;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.Aws;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.Connection;
import dev.chandler.aws.Permission;
import dev.chandler.aws.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;

/** An Identity's access to a bucket. */
record BucketAccess(BucketOutputs bucket, IdentitySpec.Level level) implements Access {
  static final List<BoundaryShare> BOUNDARY =
      List.of(
          new BoundaryShare(
              BoundaryShare.Purpose.DATA,
              Permission.of(
                  "s3",
                  "AbortMultipartUpload DeleteObject Get* List* PutObject PutObjectTagging",
                  "::{name}")),
          BoundaryShare.keysThrough("s3"));

  /** Buckets share statements, since IAM limits the length of a role's policies. */
  static List<Statement> statements(List<BucketAccess> all) {
    return Streams.concat(
            allow(all, _ -> true, "", "GetBucketLocation"),
            allow(all, IdentitySpec.Level::reads, "", "ListBucket ListBucketVersions"),
            allow(
                all,
                IdentitySpec.Level::reads,
                "/*",
                "GetObject GetObjectVersion GetObjectTagging"),
            allow(all, IdentitySpec.Level::writes, "", "ListBucketMultipartUploads"),
            allow(
                all,
                IdentitySpec.Level::writes,
                "/*",
                "PutObject PutObjectTagging DeleteObject AbortMultipartUpload ListMultipartUploadParts"),
            all.stream().filter(it -> !it.bucket.kmsKeyArns().isEmpty()).map(BucketAccess::keyUse))
        .toList();
  }

  private static Stream<Statement> allow(
      List<BucketAccess> all, Predicate<IdentitySpec.Level> which, String suffix, String actions) {
    var resources =
        all.stream()
            .filter(it -> which.test(it.level))
            .map(it -> it.bucket.arn() + suffix)
            .distinct()
            .sorted()
            .toList();
    return resources.isEmpty()
        ? Stream.empty()
        : Stream.of(Statement.allow(Statement.actions("s3", actions), resources));
  }

  /**
   * The keys may be used only through S3, and only for this bucket. A multipart upload needs
   * Decrypt even to write.
   */
  private Statement keyUse() {
    var actions =
        level.writes() ? List.of("kms:Decrypt", "kms:GenerateDataKey") : List.of("kms:Decrypt");
    return Statement.allow(actions, bucket.kmsKeyArns())
        .when(
            Map.of(
                "StringEquals",
                Map.of("kms:ViaService", Statement.viaService("s3", bucket.region())),
                "StringLike",
                Map.of(
                    "kms:EncryptionContext:aws:s3:arn",
                    List.of(bucket.arn(), bucket.arn() + "/*"))));
  }

  @Override
  public String describe() {
    return "bucket " + bucket.name();
  }

  @Override
  public void prove(Aws aws, Connection connection, AwsCredentialsProvider role) {
    var asRole = AwsRequestOverrideConfiguration.builder().credentialsProvider(role).build();
    var s3 = aws.s3(connection.in(bucket.region()));
    if (level.reads()) {
      s3.listObjectsV2(
          request -> request.bucket(bucket.name()).maxKeys(1).overrideConfiguration(asRole));
    }
    if (level.writes()) {
      s3.listMultipartUploads(
          request -> request.bucket(bucket.name()).maxUploads(1).overrideConfiguration(asRole));
    }
  }
}
