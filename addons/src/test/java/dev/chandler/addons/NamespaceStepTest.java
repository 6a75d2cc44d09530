package dev.chandler.addons;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.api.AddonSpec;
import dev.chandler.core.Address;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.StepContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The step against a server with one namespace, which is whatever was last applied. */
class NamespaceStepTest {
  private volatile String namespace =
      "{\"apiVersion\": \"v1\", \"kind\": \"Namespace\", \"metadata\": {\"name\": \"web\"}}";
  private volatile boolean losesReply = true;

  @Test
  void labelsWhoseReplyWasLostAreTakenOffAgain() throws IOException {
    var ledger =
        new Ledger(
            new Address("test", "", "", "Addon", "web"),
            null,
            new LedgerKey(LedgerKey.generate()),
            Optional.empty());
    var context = new StepContext("namespace", ledger.draft(), null, null, null);
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    var config = Config.empty();
    config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
    config.setRequestRetryBackoffLimit(0);
    try (var client = new KubernetesClientBuilder().withConfig(config).build()) {
      var step =
          new NamespaceStep(
              AddonGateways.of(null, () -> new Kube(client), null),
              new ResolvedAddon("web", Json.read("{}", AddonSpec.class)),
              Map.of("labels", Map.of("tier", "trusted")));
      assertThatThrownBy(step.plan(context)::apply).hasMessageContaining("504");
      assertThat(namespace).contains("trusted");
      losesReply = false;

      step.planRemoval(context).apply();

      assertThat(namespace).doesNotContain("trusted");
    } finally {
      server.stop(0);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    var target = exchange.getRequestURI().toString();
    var applies = exchange.getRequestMethod().equals("PATCH");
    var writes = applies && !target.contains("dryRun");
    var body = applies ? new String(exchange.getRequestBody().readAllBytes(), UTF_8) : namespace;
    if (writes) {
      namespace = body;
    } else if (target.equals("/api/v1")) {
      body = "{\"resources\": [{\"name\": \"namespaces\", \"kind\": \"Namespace\"}]}";
    }
    exchange.sendResponseHeaders(writes && losesReply ? 504 : 200, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.close();
  }
}
