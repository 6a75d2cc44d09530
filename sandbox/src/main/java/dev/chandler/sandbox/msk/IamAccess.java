package dev.chandler.sandbox.msk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.ByteSource;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Iam;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** MSK's IAM access control: identifies a token's signer, and evaluates the signer's policies. */
record IamAccess(Iam iam, Cluster cluster) {
  private static final String CONNECT = "kafka-cluster:Connect";

  /**
   * Returns the signer's principal and session, or empty unless the signer may connect.
   *
   * @param token a presigned URL, encoded in URL-safe Base64
   */
  Optional<String> identify(String token) throws IOException {
    Caller caller;
    try {
      var url = new URI(new String(Base64.getUrlDecoder().decode(token), UTF_8));
      var region = cluster.scope().region();
      // Client libraries add User-Agent after signing, so the signature does not cover it.
      var query = String.valueOf(url.getRawQuery()).replaceAll("(^|&)User-Agent=[^&]*", "");
      var request =
          new Request(
              "GET",
              "/?" + query,
              Map.of("host", "kafka." + region + ".amazonaws.com"),
              ByteSource.empty());
      if (!CONNECT.equals(request.query().get("Action"))
          || !request
              .query()
              .getOrDefault("X-Amz-Credential", "")
              .contains("/" + region + "/kafka-cluster/")) {
        return Optional.empty();
      }
      caller = iam.identify(request);
    } catch (Refused | URISyntaxException | IllegalArgumentException | DateTimeException bad) {
      return Optional.empty();
    }
    return iam.allows(caller, CONNECT, cluster.arn())
        ? Optional.of(caller.principal() + " " + caller.session())
        : Optional.empty();
  }

  /**
   * Answers a broker's authorization question. The question has five fields, separated by spaces:
   * principal, session, action, resource type and resource name.
   */
  boolean allows(String question) throws IOException {
    var words = Splitter.on(' ').limit(5).splitToList(question);
    var type = words.get(3);
    var arn =
        type.equals("cluster")
            ? cluster.arn()
            : cluster.arn().replace(":cluster/", ":" + type + "/") + "/" + words.get(4);
    return iam.allows(new Caller(words.get(0), words.get(1)), "kafka-cluster:" + words.get(2), arn);
  }
}
