package dev.chandler.aws;

import dev.chandler.core.Fence;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.elasticache.ElastiCacheClient;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.rds.RdsClient;
import software.amazon.awssdk.services.resourcegroupstaggingapi.ResourceGroupsTaggingApiClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** The one gateway to the AWS SDK. A connection's clients are made once, and shared. */
public final class Aws {
  /** How Chandler appears in CloudTrail when it works in an account. */
  static final String SESSION_NAME = "chandler";

  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

  /**
   * Shared by all clients. By default the SDK keeps five threads for each client, only to time its
   * calls.
   */
  private static final ScheduledExecutorService TIMEOUTS =
      Executors.newScheduledThreadPool(
          5, Thread.ofPlatform().name("aws-timeout").daemon().factory());

  private record Key(Class<?> type, Connection connection) {}

  private final AwsCredentialsProvider own;
  private final Fence fence;

  private final SdkHttpClient http = new DefaultProxyClient();

  private final Map<Connection, AwsCredentialsProvider> assumed = new ConcurrentHashMap<>();
  private final Map<Key, Object> clients = new ConcurrentHashMap<>();

  public Aws(AwsCredentialsProvider own) {
    this(own, Fence.NONE);
  }

  public Aws(AwsCredentialsProvider own, Fence fence) {
    this.fence = fence;
    this.own = own;
  }

  public StsClient sts(Connection connection) {
    return client(StsClient.class, StsClient::builder, connection);
  }

  public IamClient iam(Connection connection) {
    return client(IamClient.class, IamClient::builder, connection);
  }

  public S3Client s3(Connection connection) {
    return client(
        S3Client.class,
        () -> S3Client.builder().forcePathStyle(connection.endpoint() != null),
        connection);
  }

  public Ec2Client ec2(Connection connection) {
    return client(Ec2Client.class, Ec2Client::builder, connection);
  }

  public ElastiCacheClient elastiCache(Connection connection) {
    return client(ElastiCacheClient.class, ElastiCacheClient::builder, connection);
  }

  public DynamoDbClient dynamoDb(Connection connection) {
    return client(DynamoDbClient.class, DynamoDbClient::builder, connection);
  }

  public EcrClient ecr(Connection connection) {
    return client(EcrClient.class, EcrClient::builder, connection);
  }

  public EksClient eks(Connection connection) {
    return client(EksClient.class, EksClient::builder, connection);
  }

  public RdsClient rds(Connection connection) {
    return client(RdsClient.class, RdsClient::builder, connection);
  }

  public SnsClient sns(Connection connection) {
    return client(SnsClient.class, SnsClient::builder, connection);
  }

  public SqsClient sqs(Connection connection) {
    return client(SqsClient.class, SqsClient::builder, connection);
  }

  public KmsClient kms(Connection connection) {
    return client(KmsClient.class, KmsClient::builder, connection);
  }

  public SecretsManagerClient secrets(Connection connection) {
    return client(SecretsManagerClient.class, SecretsManagerClient::builder, connection);
  }

  public CloudWatchLogsClient logs(Connection connection) {
    return client(CloudWatchLogsClient.class, CloudWatchLogsClient::builder, connection);
  }

  public ResourceGroupsTaggingApiClient tagging(Connection connection) {
    return client(
        ResourceGroupsTaggingApiClient.class, ResourceGroupsTaggingApiClient::builder, connection);
  }

  public Msk msk(Connection connection) {
    return new Msk(http, connection, credentials(connection));
  }

  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(
      Class<C> type, Supplier<B> builder, Connection connection) {
    return type.cast(
        clients.computeIfAbsent(new Key(type, connection), _ -> build(builder.get(), connection)));
  }

  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
      B builder, Connection connection) {
    if (connection.endpoint() != null) {
      builder.endpointOverride(URI.create(connection.endpoint()));
    }
    return builder
        .region(Region.of(connection.region()))
        .credentialsProvider(credentials(connection))
        .httpClient(http)
        .overrideConfiguration(
            config ->
                config
                    .apiCallTimeout(CALL_TIMEOUT)
                    .scheduledExecutorService(TIMEOUTS)
                    .addExecutionInterceptor(droppingExpiredSessions()))
        .build();
  }

  /**
   * Drops the assumed-role sessions when AWS reports an expired token. That can happen before the
   * session expires by the local clock, and the SDK would go on using it.
   */
  private ExecutionInterceptor droppingExpiredSessions() {
    return new ExecutionInterceptor() {
      @Override
      public void onExecutionFailure(
          Context.FailedExecution failed, ExecutionAttributes attributes) {
        if (failed.exception() instanceof SdkException e && AwsErrors.isExpiry(AwsErrors.code(e))) {
          assumed.clear();
        }
      }
    };
  }

  /** Credentials that check the Fence. Every call is signed, so every call is checked. */
  private AwsCredentialsProvider credentials(Connection connection) {
    var signer = signer(connection);
    return () -> {
      fence.check();
      return signer.resolveCredentials();
    };
  }

  private AwsCredentialsProvider signer(Connection connection) {
    if (connection.roleArn() == null) {
      return own;
    }
    var direct = new Connection(connection.region(), null, connection.endpoint());
    return () ->
        assumed
            .computeIfAbsent(
                connection,
                _ ->
                    StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(build(StsClient.builder(), direct))
                        .refreshRequest(
                            request ->
                                request.roleArn(connection.roleArn()).roleSessionName(SESSION_NAME))
                        .build())
            .resolveCredentials();
  }
}
