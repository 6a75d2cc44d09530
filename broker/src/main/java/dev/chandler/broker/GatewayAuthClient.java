package dev.chandler.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * A client for the sandbox's gateway, which holds the cloud's secrets and policies. Nothing is
 * cached, so the broker never acts on a stale answer.
 */
record GatewayAuthClient(URI address) {
  private static final int TIMEOUT_MILLIS = 30_000;

  static GatewayAuthClient in(Map<String, ?> config) {
    return new GatewayAuthClient(URI.create(String.valueOf(config.get("doorman"))));
  }

  /**
   * Asks the gateway a question. Returns its answer, or empty if the gateway denies the request.
   */
  Optional<String> ask(String question, String subject) throws IOException {
    var connection =
        (HttpURLConnection) address.resolve(question).toURL().openConnection(Proxy.NO_PROXY);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    connection.setDoOutput(true);
    connection.getOutputStream().write(subject.getBytes(UTF_8));
    if (connection.getResponseCode() == HttpURLConnection.HTTP_FORBIDDEN) {
      return Optional.empty();
    }
    try (var in = connection.getInputStream()) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    }
  }
}
