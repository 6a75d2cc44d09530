package dev.chandler.runtime.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HealthServerTest {
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private volatile Optional<String> fault = Optional.empty();

  @Test
  void isAliveBeforeItIsReadyAndFailsWhenSomethingIsStuck() throws Exception {
    try (var server = new HealthServer(loopback(0), meters, () -> fault)) {
      assertThat(List.of(get(server, "/healthz"), get(server, "/readyz")))
          .containsExactly("200 ok", "503 not serving");
      server.ready(true);
      fault = Optional.of("the refresh loop has stopped");
      assertThat(List.of(get(server, "/healthz"), get(server, "/readyz")))
          .containsExactly("503 the refresh loop has stopped", "200 ok");
    }
  }

  @Test
  void aBusyPortIsReported() throws Exception {
    try (var first = new HealthServer(loopback(0), meters, () -> fault)) {
      assertThatThrownBy(() -> new HealthServer(loopback(first.port()), meters, () -> fault))
          .hasMessageContaining(":" + first.port())
          .hasMessageContaining("--health-port");
    }
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private static String get(HealthServer server, String path) throws Exception {
    try (var http = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      var reply =
          http.send(
              HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                  .build(),
              HttpResponse.BodyHandlers.ofString());
      return reply.statusCode() + " " + reply.body().strip();
    }
  }
}
