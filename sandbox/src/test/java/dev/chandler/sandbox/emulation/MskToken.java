package dev.chandler.sandbox.emulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chandler.sandbox.client.Cloud;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;
import org.apache.kafka.common.security.oauthbearer.internals.secured.BasicOAuthBearerToken;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Logs a Kafka client in with IAM keys, as AWS's signer libraries do. */
public final class MskToken implements AuthenticateCallbackHandler {
  private static final Duration LIFETIME = Duration.ofMinutes(15);

  private String token;

  /** The client's SASL settings. The URL is only signed, and never called. */
  public static Map<String, Object> settings(Cloud cloud) {
    var url = URI.create("https://kafka.us-east-1.amazonaws.com/?Action=kafka-cluster:Connect");
    var signed =
        AwsV4HttpSigner.create()
            .sign(
                it ->
                    it.identity(cloud.keys())
                        .request(
                            SdkHttpRequest.builder().method(SdkHttpMethod.GET).uri(url).build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "kafka-cluster")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1")
                        .putProperty(
                            AwsV4HttpSigner.AUTH_LOCATION,
                            AwsV4HttpSigner.AuthLocation.QUERY_STRING)
                        .putProperty(AwsV4HttpSigner.EXPIRATION_DURATION, LIFETIME));
    var text = signed.request().getUri() + "&User-Agent=test";
    var encoded = Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    return Map.of(
        "sasl.mechanism",
        "OAUTHBEARER",
        "sasl.login.callback.handler.class",
        MskToken.class,
        "sasl.jaas.config",
        "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required token=\""
            + encoded
            + "\";");
  }

  @Override
  public void configure(Map<String, ?> config, String mechanism, List<AppConfigurationEntry> jaas) {
    token = jaas.getFirst().getOptions().get("token").toString();
  }

  @Override
  public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
    for (var callback : callbacks) {
      if (!(callback instanceof OAuthBearerTokenCallback wanted)) {
        throw new UnsupportedCallbackException(callback);
      }
      long now = System.currentTimeMillis();
      wanted.token(
          new BasicOAuthBearerToken(token, Set.of(), now + LIFETIME.toMillis(), "client", now));
    }
  }

  @Override
  public void close() {}
}
