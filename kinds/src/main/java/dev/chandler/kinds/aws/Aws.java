package dev.chandler.kinds.aws;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** The one gateway to the AWS SDK. A connection's clients are made once, and shared. */
public final class Aws {
  /** How Chandler appears in CloudTrail when it works in an account. */
  static final String SESSION_NAME = "chandler";

  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

  private final AwsCredentialsProvider own;
  private final Map<Connection, AwsCredentialsProvider> assumed = new ConcurrentHashMap<>();
  private final Map<Connection, StsClient> sts = new ConcurrentHashMap<>();
  private final Map<Connection, IamClient> iam = new ConcurrentHashMap<>();
  private final Map<Connection, S3Client> s3 = new ConcurrentHashMap<>();

  public Aws(AwsCredentialsProvider own) {
    this.own = own;
  }

  public StsClient sts(Connection connection) {
    return sts.computeIfAbsent(connection, _ -> build(StsClient.builder(), connection));
  }

  public IamClient iam(Connection connection) {
    return iam.computeIfAbsent(connection, _ -> build(IamClient.builder(), connection));
  }

  public S3Client s3(Connection connection) {
    return s3.computeIfAbsent(
        connection,
        _ -> build(S3Client.builder().forcePathStyle(connection.endpoint() != null), connection));
  }

  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
      B builder, Connection connection) {
    if (connection.endpoint() != null) {
      builder.endpointOverride(URI.create(connection.endpoint()));
    }
    return builder
        .region(Region.of(connection.region()))
        .credentialsProvider(credentials(connection))
        .httpClientBuilder(UrlConnectionHttpClient.builder())
        .overrideConfiguration(config -> config.apiCallTimeout(CALL_TIMEOUT))
        .build();
  }

  private AwsCredentialsProvider credentials(Connection connection) {
    if (connection.roleArn() == null) {
      return own;
    }
    var direct = new Connection(connection.region(), null, connection.endpoint());
    return assumed.computeIfAbsent(
        connection,
        _ ->
            StsAssumeRoleCredentialsProvider.builder()
                .stsClient(build(StsClient.builder(), direct))
                .refreshRequest(
                    request -> request.roleArn(connection.roleArn()).roleSessionName(SESSION_NAME))
                .build());
  }
}
