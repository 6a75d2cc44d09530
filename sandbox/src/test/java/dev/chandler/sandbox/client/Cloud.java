package dev.chandler.sandbox.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.Statement;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.elasticache.ElastiCacheClient;
import software.amazon.awssdk.services.elasticache.model.ReplicationGroup;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.rds.RdsClient;
import software.amazon.awssdk.services.rds.model.DBInstance;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sts.StsClient;

/** The sandbox's AWS, as one caller sees it through the real SDK. */
public record Cloud(URI endpoint, AwsCredentials keys) {
  public S3Client s3() {
    return build(S3Client.builder().forcePathStyle(true));
  }

  public IamClient iam() {
    return build(IamClient.builder());
  }

  public StsClient sts() {
    return build(StsClient.builder());
  }

  public SnsClient sns() {
    return build(SnsClient.builder());
  }

  public SqsClient sqs() {
    return build(SqsClient.builder());
  }

  public DynamoDbClient dynamoDb() {
    return build(DynamoDbClient.builder());
  }

  public Ec2Client ec2() {
    return build(Ec2Client.builder());
  }

  public KmsClient kms() {
    return build(KmsClient.builder());
  }

  public RdsClient rds() {
    return build(RdsClient.builder());
  }

  public ElastiCacheClient elastiCache() {
    return build(ElastiCacheClient.builder());
  }

  public SecretsManagerClient secrets() {
    return build(SecretsManagerClient.builder());
  }

  public CloudWatchLogsClient logs() {
    return build(CloudWatchLogsClient.builder());
  }

  public MskCalls msk() {
    return new MskCalls(this);
  }

  public RestCalls eks() {
    return new RestCalls(this, "eks");
  }

  public ReplicationGroup cache(String name) {
    return elastiCache()
        .describeReplicationGroups(it -> it.replicationGroupId(name))
        .replicationGroups()
        .getFirst();
  }

  public String topicArn(String name) {
    return sns().listTopicsPaginator().topics().stream()
        .map(it -> it.topicArn())
        .filter(it -> it.endsWith(":" + name))
        .findFirst()
        .orElseThrow();
  }

  public DBInstance database(String name) {
    return rds().describeDBInstances(it -> it.dbInstanceIdentifier(name)).dbInstances().getFirst();
  }

  public JsonNode cluster(String name) {
    return msk().get("/v1/clusters?clusterNameFilter=" + name).at("/clusterInfoList/0");
  }

  /** The policy of an Identity's role. */
  public String policyOf(String role) {
    return URLDecoder.decode(
        iam().getRolePolicy(it -> it.roleName(role).policyName("access")).policyDocument(), UTF_8);
  }

  public Cloud as(String id, String secret, String token) {
    return new Cloud(endpoint, AwsSessionCredentials.create(id, secret, token));
  }

  public Cloud assume(String roleArn, int seconds) {
    var session =
        sts()
            .assumeRole(
                request ->
                    request.roleArn(roleArn).roleSessionName("test").durationSeconds(seconds))
            .credentials();
    return as(session.accessKeyId(), session.secretAccessKey(), session.sessionToken());
  }

  /** Makes a role that trusts one principal and may do everything. Returns its ARN. */
  public String createRole(String name, String trusted) {
    var trust =
        new Statement("Allow", Map.of("AWS", trusted), List.of("sts:AssumeRole"), null, null);
    var arn =
        iam()
            .createRole(
                request ->
                    request
                        .roleName(name)
                        .assumeRolePolicyDocument(Statement.document(List.of(trust))))
            .role()
            .arn();
    iam()
        .putRolePolicy(
            request ->
                request
                    .roleName(name)
                    .policyName("all")
                    .policyDocument(
                        Statement.document(List.of(Statement.allow(List.of("*"), List.of("*"))))));
    return arn;
  }

  public List<String> buckets(String containing) {
    return s3().listBuckets().buckets().stream()
        .map(it -> it.name())
        .filter(name -> name.contains(containing))
        .toList();
  }

  public List<String> roles(String containing) {
    return iam().listRolesPaginator().roles().stream()
        .map(it -> it.roleName())
        .filter(name -> name.contains(containing))
        .toList();
  }

  public Map<String, String> bucketTags(String bucket) {
    return s3().getBucketTagging(request -> request.bucket(bucket)).tagSet().stream()
        .collect(toMap(it -> it.key(), it -> it.value()));
  }

  public void put(String bucket, String key, String text) {
    s3().putObject(request -> request.bucket(bucket).key(key), RequestBody.fromString(text));
  }

  public String get(String bucket, String key) {
    return s3().getObjectAsBytes(request -> request.bucket(bucket).key(key)).asUtf8String();
  }

  /** AWS's code for the error that a call must end in. */
  public static String refusal(Runnable call) {
    return org.junit.jupiter.api.Assertions.assertThrows(AwsServiceException.class, call::run)
        .awsErrorDetails()
        .errorCode();
  }

  private <B extends AwsClientBuilder<B, C>, C> C build(B builder) {
    return builder
        .endpointOverride(endpoint)
        .region(Region.US_EAST_1)
        .credentialsProvider(StaticCredentialsProvider.create(keys))
        .build();
  }
}
