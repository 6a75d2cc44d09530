package dev.chandler.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.chandler.core.Json;
import dev.chandler.manifests.secret.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/**
 * A client for the few calls of MSK's REST API that Chandler makes itself. It throws the same
 * exceptions as the AWS SDK's clients.
 */
public record Msk(SdkHttpClient http, Connection connection, AwsCredentialsProvider credentials) {
  public Optional<JsonNode> cluster(String name) {
    return all("/v1/clusters", Map.of("clusterNameFilter", name), "clusterInfoList")
        .filter(it -> it.path("clusterName").asText().equals(name))
        .findFirst();
  }

  public Optional<JsonNode> configuration(String name) {
    return all("/v1/configurations", Map.of(), "configurations")
        .filter(it -> it.path("name").asText().equals(name))
        .findFirst();
  }

  /** The text of a configuration's latest revision. */
  public String serverProperties(JsonNode configuration) {
    return serverProperties(
        configuration.path("arn").asText(), configuration.at("/latestRevision/revision").asText());
  }

  public String serverProperties(String arn, String revision) {
    var path = "/v1/configurations/" + Template.urlEncode(arn) + "/revisions/" + revision;
    return new String(
        Base64.getDecoder().decode(get(path, Map.of()).path("serverProperties").asText()), UTF_8);
  }

  /** The bootstrap brokers. For a large cluster, MSK returns a different few on each call. */
  public JsonNode bootstrapBrokers(String arn) {
    return get(under(arn, "bootstrap-brokers"), Map.of());
  }

  public Set<String> brokerHosts(String arn) {
    return all(under(arn, "nodes"), Map.of(), "nodeInfoList")
        .flatMap(it -> it.at("/brokerNodeInfo/endpoints").valueStream())
        .map(JsonNode::asText)
        .collect(toSet());
  }

  public List<String> scramSecrets(String arn) {
    return all(under(arn, "scram-secrets"), Map.of(), "secretArnList")
        .map(JsonNode::asText)
        .toList();
  }

  public void deleteCluster(String arn) {
    var _ = call(SdkHttpMethod.DELETE, "/v1/clusters/" + Template.urlEncode(arn), Map.of());
  }

  public Map<String, String> tags(String arn) {
    return get("/v1/tags/" + Template.urlEncode(arn), Map.of())
        .path("tags")
        .propertyStream()
        .collect(toMap(Map.Entry::getKey, it -> it.getValue().asText()));
  }

  public void untag(String arn, String key) {
    var _ =
        call(SdkHttpMethod.DELETE, "/v1/tags/" + Template.urlEncode(arn), Map.of("tagKeys", key));
  }

  public Msk as(AwsCredentialsProvider other) {
    return new Msk(http, connection, other);
  }

  private static String under(String arn, String part) {
    return "/v1/clusters/" + Template.urlEncode(arn) + "/" + part;
  }

  private Stream<JsonNode> all(String path, Map<String, String> query, String list) {
    var items = Stream.<JsonNode>builder();
    var next = new HashMap<>(query);
    for (var more = true; more; ) {
      var page = get(path, next);
      page.path(list).forEach(items);
      var token = page.path("nextToken").asText("");
      next.put("nextToken", token);
      more = !token.isEmpty();
    }
    return items.build();
  }

  private JsonNode get(String path, Map<String, String> query) {
    return call(SdkHttpMethod.GET, path, query);
  }

  private JsonNode call(SdkHttpMethod method, String path, Map<String, String> query) {
    var endpoint =
        requireNonNullElse(
            connection.endpoint() != null
                ? connection.endpoint()
                : Strings.emptyToNull(System.getenv("AWS_ENDPOINT_URL")),
            Partitions.endpoint("kafka", connection.region()));
    var request =
        SdkHttpRequest.builder()
            .method(method)
            .uri(URI.create(CharMatcher.is('/').trimTrailingFrom(endpoint) + path));
    query.forEach(request::putRawQueryParameter);
    var signed =
        AwsV4HttpSigner.create()
            .sign(
                it ->
                    it.identity(credentials.resolveCredentials())
                        .request(request.build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "kafka")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, connection.region()));
    try {
      var reply =
          http.prepareRequest(HttpExecuteRequest.builder().request(signed.request()).build())
              .call();
      var body = "";
      if (reply.responseBody().isPresent()) {
        try (var in = reply.responseBody().get()) {
          body = new String(in.readAllBytes(), UTF_8);
        }
      }
      if (!reply.httpResponse().isSuccessful()) {
        var code =
            reply
                .httpResponse()
                .firstMatchingHeader("x-amzn-ErrorType")
                .orElse("")
                .replaceAll(":.*", "");
        var message = body.startsWith("{") ? Json.read(body).path("message").asText() : "";
        throw AwsServiceException.builder()
            .statusCode(reply.httpResponse().statusCode())
            .awsErrorDetails(
                AwsErrorDetails.builder().errorCode(code).errorMessage(message).build())
            .build();
      }
      return Json.read(body.isEmpty() ? "{}" : body);
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw SdkClientException.create("MSK did not answer: " + e.getMessage(), e);
    }
  }
}
