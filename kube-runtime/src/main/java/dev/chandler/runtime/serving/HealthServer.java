package dev.chandler.runtime.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics} in plain HTTP. */
public final class HealthServer implements AutoCloseable {
  private final HttpServer server;
  private volatile boolean ready;

  /**
   * Starts the server, which at first reports live but not ready.
   *
   * @param fault supplies the problem that {@code /healthz} reports, or empty if there is none
   */
  public HealthServer(
      InetSocketAddress address, PrometheusMeterRegistry meters, Supplier<Optional<String>> fault)
      throws IOException {
    try {
      server = HttpServer.create(address, 0);
    } catch (BindException e) {
      throw new IOException(
          "cannot serve /healthz on "
              + address.getHostString()
              + ":"
              + address.getPort()
              + ": "
              + e.getMessage()
              + ". Choose another --health-port",
          e);
    }
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    check("/healthz", fault);
    check("/readyz", () -> ready ? Optional.empty() : Optional.of("not serving"));
    server.createContext("/metrics", exchange -> reply(exchange, 200, meters.scrape()));
    server.start();
  }

  /** Adds a health endpoint at this path, which fails while the supplier reports a fault. */
  public void check(String path, Supplier<Optional<String>> fault) {
    server.createContext(path, exchange -> verdict(exchange, fault.get()));
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public void ready(boolean whether) {
    ready = whether;
  }

  private static void verdict(HttpExchange exchange, Optional<String> fault) throws IOException {
    reply(exchange, fault.isEmpty() ? 200 : 503, fault.orElse("ok") + "\n");
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      var body = text.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
