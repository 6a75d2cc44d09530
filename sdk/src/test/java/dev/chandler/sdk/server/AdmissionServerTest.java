package dev.chandler.sdk.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.Refusal;
import dev.chandler.sdk.tls.Authority;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AdmissionServerTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static AdmissionServer server;
  private static HttpClient http;

  private static final class Labeller extends Capability {
    Labeller() {
      super("labeller");
      when(Pod.class)
          .isCreated()
          .withAnnotation("a/label")
          .mutate(pod -> pod.json().withObject("/metadata/labels").put("a/b~c", pod.namespace()));
      when(Pod.class)
          .isCreatedOrUpdated()
          .withLabel("refuse")
          .mutate(
              pod -> {
                throw new Refusal("no " + pod.read().getMetadata().getName());
              });
      when(Pod.class)
          .isCreated()
          .withLabel("crash")
          .mutate(
              _ -> {
                throw new IllegalStateException("hunter2");
              });
    }
  }

  @BeforeAll
  static void start() throws Exception {
    var authority = Authority.create("test", Instant.now(), Duration.ofDays(1));
    server =
        new AdmissionServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            authority.issueServer("127.0.0.1"),
            List.of(new Labeller()));
    var trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "ca",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(authority.root().certificate().getBytes(UTF_8))));
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    var tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    http = HttpClient.newBuilder().sslContext(tls).build();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void patchesWithEscapedPaths() throws Exception {
    var response =
        review("CREATE", "{\"annotations\": {\"a/label\": \"\"}, \"labels\": {\"x\": \"y\"}}");

    assertThat(response.path("uid").asText()).isEqualTo("u1");
    assertThat(response.path("patchType").asText()).isEqualTo("JSONPatch");
    assertThat(JSON.readTree(response.get("patch").binaryValue()))
        .isEqualTo(
            JSON.readTree(
                "[{\"op\":\"add\",\"path\":\"/metadata/labels/a~1b~0c\",\"value\":\"shop\"}]"));
  }

  @Test
  void sendsNoPatchWhenNoRuleMatches() throws Exception {
    assertThat(review("UPDATE", "{\"annotations\": {\"a/label\": \"\"}}"))
        .isEqualTo(JSON.readTree("{\"uid\": \"u1\", \"allowed\": true}"));
  }

  @Test
  void aRefusalDeniesAndDropsEarlierEdits() throws Exception {
    var response =
        review(
            "CREATE",
            "{\"name\": \"p\", \"annotations\": {\"a/label\": \"\"}, \"labels\": {\"refuse\": \"\"}}");

    assertThat(response)
        .isEqualTo(
            JSON.readTree(
                "{\"uid\": \"u1\", \"allowed\": false, \"status\": {\"code\": 422, \"message\": \"no p\"}}"));
  }

  @Test
  void aCrashDeniesWithoutQuotingIt() throws Exception {
    assertThat(review("CREATE", "{\"labels\": {\"crash\": \"\"}}").toString())
        .contains("\"allowed\":false")
        .doesNotContain("hunter2");
  }

  @Test
  void refusesWhatIsNoReviewOrTooLarge() throws Exception {
    assertThat(post("{").statusCode()).isEqualTo(400);
    assertThat(post("").statusCode()).isEqualTo(400);
    assertThat(post(" ".repeat(AdmissionServer.MAX_BODY_BYTES + 1)).statusCode()).isEqualTo(413);
  }

  private static JsonNode review(String operation, String metadata) throws Exception {
    var reply =
        post(
            """
            {"request": {"uid": "u1", "operation": "%s", "namespace": "shop",
              "object": {"apiVersion": "v1", "kind": "Pod", "metadata": %s}}}
            """
                .formatted(operation, metadata));
    return JSON.readTree(reply.body()).get("response");
  }

  private static HttpResponse<String> post(String body) throws Exception {
    var url = URI.create("https://127.0.0.1:" + server.port() + "/mutate/labeller?timeout=10s");
    return http.send(
        HttpRequest.newBuilder(url).POST(HttpRequest.BodyPublishers.ofString(body)).build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
