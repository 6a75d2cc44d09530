package dev.chandler.aws.bucket;

import com.google.common.base.Strings;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;

/**
 * An Identity's access to a bucket.
 *
 * @param prefix null for the whole bucket
 */
record BucketAccess(BucketOutputs bucket, IdentitySpec.Level level, @Nullable String prefix)
    implements Access {
  private static final String LISTING = "ListBucket ListBucketVersions";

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
    var whole = all.stream().filter(it -> it.prefix == null).toList();
    return Streams.concat(
            allow(all, _ -> true, BucketAccess::arn, "GetBucketLocation"),
            allow(whole, IdentitySpec.Level::reads, BucketAccess::arn, LISTING),
            all.stream()
                .filter(it -> it.prefix != null && it.level.reads())
                .map(BucketAccess::listingOfPrefix),
            allow(
                all,
                IdentitySpec.Level::reads,
                BucketAccess::objects,
                "GetObject GetObjectVersion GetObjectTagging"),
            // IAM cannot limit the listing of uploads to a prefix.
            allow(
                whole, IdentitySpec.Level::writes, BucketAccess::arn, "ListBucketMultipartUploads"),
            allow(
                all,
                IdentitySpec.Level::writes,
                BucketAccess::objects,
                "PutObject PutObjectTagging DeleteObject AbortMultipartUpload ListMultipartUploadParts"),
            all.stream().filter(it -> !it.bucket.kmsKeyArns().isEmpty()).map(BucketAccess::keyUse))
        .toList();
  }

  private String arn() {
    return bucket.arn();
  }

  private String objects() {
    return bucket.arn() + "/" + Strings.nullToEmpty(prefix) + "*";
  }

  private Statement listingOfPrefix() {
    return Statement.allow(Statement.actions("s3", LISTING), List.of(arn()))
        .and("StringLike", "s3:prefix", List.of(prefix + "*"));
  }

  private static Stream<Statement> allow(
      List<BucketAccess> all,
      Predicate<IdentitySpec.Level> which,
      Function<BucketAccess, String> resource,
      String actions) {
    var resources =
        all.stream().filter(it -> which.test(it.level)).map(resource).distinct().sorted().toList();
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
    return keyUse(actions, bucket.kmsKeyArns(), bucket.arn(), bucket.region());
  }

  static Statement keyUse(
      List<String> actions, List<String> keys, String bucketArn, String region) {
    return Statement.allow(actions, keys)
        .when(
            Map.of(
                "StringEquals",
                Map.of("kms:ViaService", Statement.viaService("s3", region)),
                "StringLike",
                Map.of("kms:EncryptionContext:aws:s3:arn", List.of(bucketArn, bucketArn + "/*"))));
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
          request ->
              request
                  .bucket(bucket.name())
                  .prefix(prefix)
                  .maxKeys(1)
                  .overrideConfiguration(asRole));
    }
    if (level.writes() && prefix != null) {
      s3.getBucketLocation(request -> request.bucket(bucket.name()).overrideConfiguration(asRole));
    } else if (level.writes()) {
      s3.listMultipartUploads(
          request -> request.bucket(bucket.name()).maxUploads(1).overrideConfiguration(asRole));
    }
  }
}
