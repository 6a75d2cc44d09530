package dev.chandler.sdk.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.chandler.runtime.tls.CertificateAuthority;
import dev.chandler.runtime.tls.KeyAndCertificate;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.OnError;
import dev.chandler.sdk.Refusal;
import dev.chandler.sdk.Verdict;
import dev.chandler.sdk.admission.Admission;
import io.fabric8.kubernetes.api.model.Pod;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AdmissionServerTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static AdmissionServer server;
  private static HttpClient http;
  private static KeyAndCertificate identity;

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

  /** Goes on after an error. Its second mutation spins, deaf to interrupts, until it is let go. */
  private static final class Lenient extends CapabilityModule {
    final AtomicBoolean spinning = new AtomicBoolean(true);
    final AtomicInteger late = new AtomicInteger();

    Lenient() {
      super("lenient", "1.0.0");
      onError(OnError.IGNORE);
      add(
          new Capability("c") {
            {
              when(Pod.class).isCreated().mutate(pod -> pod.setLabel("first", ""));
              when(Pod.class)
                  .isCreated()
                  .withName("slow")
                  .mutate(pod -> spin(pod.setLabel("partial", "")))
                  .validate(Lenient.this::spin);
              when(Pod.class).isCreated().withName("slow").mutate(_ -> late.incrementAndGet());
            }
          });
    }

    Verdict spin(Object unused) {
      while (spinning.get()) {
        Thread.onSpinWait();
      }
      return Verdict.approve();
    }
  }

  @BeforeAll
  static void start() throws Exception {
    var authority = CertificateAuthority.create("test", Instant.now(), Duration.ofDays(1));
    server =
        new AdmissionServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            authority.issueServer("127.0.0.1"),
            List.of(new Labeller()));
    identity = authority.issueServer("127.0.0.1");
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

  @Test
  void checksAnObjectWithAHugeKey() throws Exception {
    var answer = review("CREATE", "{\"" + "k".repeat(50_001) + "\": 1}");

    assertThat(answer.path("allowed").asBoolean()).as("%s", answer).isTrue();
  }

  /** An HTTP error would let the object in, where the failure policy is Ignore. */
  @Test
  void deniesAReviewThatItWillNotReadIfItCanTellWhose() throws Exception {
    var large =
        review("CREATE", "{\"name\": \"" + "x".repeat(2 * AdmissionServer.MAX_BODY_BYTES) + "\"}");
    var deep = review("CREATE", "{\"a\": ".repeat(2000) + "1" + "}".repeat(2000));
    var justUnder =
        review(
            "CREATE", "{\"name\": \"" + "x".repeat(AdmissionServer.MAX_BODY_BYTES - 1000) + "\"}");

    assertThat(large.at("/status/message").asText()).contains("7 MiB");
    assertThat(List.of(large, deep, justUnder))
        .map(it -> it.path("uid").asText() + " " + it.path("allowed") + " " + it.at("/status/code"))
        .containsExactly("u1 false 413", "u1 false 400", "u1 true ");
  }

  @Test
  void aCallbackThatOverrunsLeavesNoPartialEditAndHoldsUpNoOtherRequest() throws Exception {
    var module = new Lenient();
    var meters = new SimpleMeterRegistry();
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (var other =
        new AdmissionServer(
            address, identity.sslContext(), Admission.of(module, module.settings()), meters)) {
      var base = "https://127.0.0.1:" + other.port();
      try {
        var mutated = ask(base + "/mutate/lenient?timeout=2s", "CREATE", "{\"name\": \"slow\"}");
        var validated =
            ask(base + "/validate/lenient?timeout=1s", "CREATE", "{\"name\": \"slow\"}");

        assertThat(new String(mutated.get("patch").binaryValue(), UTF_8))
            .contains("first")
            .doesNotContain("partial");
        assertThat(mutated.get("warnings").toString()).contains("mutate Pod #2 ran out of time");
        assertThat(validated.at("/status/code").asInt()).isEqualTo(504);
        assertThat(ask(base + "/mutate/lenient", "CREATE", "{}").has("warnings")).isFalse();
      } finally {
        module.spinning.set(false);
      }
      await().until(() -> meters.find("chandler.admission.timeouts").counters().size() == 2);
    }
    assertThat(module.late).hasValue(0);
  }

  private static JsonNode review(String operation, String metadata) throws Exception {
    return ask(labeller(), operation, metadata);
  }

  private static JsonNode ask(String url, String operation, String metadata) throws Exception {
    var reply =
        post(
            url,
            """
            {"request": {"uid": "u1", "operation": "%s", "namespace": "shop",
              "object": {"apiVersion": "v1", "kind": "Pod", "metadata": %s}}}
            """
                .formatted(operation, metadata));
    return JSON.readTree(reply.body()).get("response");
  }

  private static HttpResponse<String> post(String body) throws Exception {
    return post(labeller(), body);
  }

  private static String labeller() {
    return "https://127.0.0.1:" + server.port() + "/mutate/labeller?timeout=10s";
  }

  private static HttpResponse<String> post(String url, String body) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
