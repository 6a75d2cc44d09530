package dev.chandler.bench.preview;

import static java.util.Objects.requireNonNull;

import dev.chandler.aws.Aws;
import dev.chandler.aws.Connection;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.PolicyScopeType;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The sandbox's AWS account, as its administrator sees it. */
record Cloud(S3Client s3, SqsClient sqs, IamClient iam) {
  /** The services whose resources are listed here, and STS, which keeps none. */
  static final Set<String> SERVICES = Set.of("s3", "s3control", "sqs", "iam", "sts");

  private static final int ITEMS = 5;

  static Cloud of(Sandbox sandbox) throws IOException {
    var key = sandbox.keys().ofUser(Keys.DEFAULT_ACCOUNT, Keys.ADMIN);
    var aws =
        new Aws(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(key.id(), key.secret())));
    var connection = new Connection(Sandbox.REGION, null, sandbox.gateway().address().toString());
    return new Cloud(aws.s3(connection), aws.sqs(connection), aws.iam(connection));
  }

  /**
   * Fills a tenant's Bucket and Queue. The bucket also gets an old version, a delete marker and an
   * unfinished upload.
   */
  void fill(Tenant tenant) {
    var bucket = requireNonNull(tenant.secret("Bucket", "uploads").get("bucket"));
    var queue = requireNonNull(tenant.secret("Queue", "work").get("url"));
    for (int i = 0; i < ITEMS; i++) {
      var key = "item-" + i % (ITEMS - 1);
      s3.putObject(it -> it.bucket(bucket).key(key), RequestBody.fromString(key));
      sqs.sendMessage(it -> it.queueUrl(queue).messageBody(key));
    }
    s3.deleteObject(it -> it.bucket(bucket).key("item-1"));
    s3.createMultipartUpload(it -> it.bucket(bucket).key("unfinished"));
  }

  List<String> buckets() {
    return s3.listBuckets().buckets().stream()
        .map(
            bucket ->
                bucket.name()
                    + " "
                    + s3.listObjectVersions(it -> it.bucket(bucket.name())).versions().stream()
                        .map(it -> it.key() + "@" + it.versionId())
                        .toList())
        .toList();
  }

  List<String> queues() {
    return sqs.listQueuesPaginator().queueUrls().stream()
        .map(
            url ->
                url
                    + " "
                    + sqs.getQueueAttributes(
                            it -> it.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                        .attributesAsStrings())
        .toList();
  }

  List<String> rolesAndPolicies() {
    return Stream.concat(
            iam.listRolesPaginator().roles().stream().map(it -> it.arn()),
            iam.listPoliciesPaginator(it -> it.scope(PolicyScopeType.LOCAL)).policies().stream()
                .map(it -> it.arn()))
        .toList();
  }
}
