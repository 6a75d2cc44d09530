package dev.chandler.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * The gateway, which knows the cloud's secrets. It is asked afresh each time, so the broker holds
 * nothing that could go stale.
 */
record GatewayAuthClient(URI address) {
  private static final int TIMEOUT_MILLIS = 30_000;

  static GatewayAuthClient in(Map<String, ?> config) {
    return new GatewayAuthClient(URI.create(String.valueOf(config.get("doorman"))));
  }

  /** Empty if the answer is no. */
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
