package dev.chandler.tofu.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/**
 * OpenTofu's http backend, on loopback. Each run gets a token that gives access only to its own
 * state, and only while the run lasts.
 */
final class Backend implements AutoCloseable {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Map<String, RunState> byAuthorization = new ConcurrentHashMap<>();
  private final HttpServer server;

  /**
   * The environment variables with which one run reaches its state, and a way to revoke its token.
   */
  record Access(Map<String, String> environment, Runnable revoke) {}

  Backend() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/state", this::serve);
    server.start();
  }

  /** Makes the configuration in a folder use this backend. */
  static void declareIn(Path folder) throws IOException {
    Files.writeString(folder.resolve("backend.tf"), "terraform {\n  backend \"http\" {}\n}\n");
  }

  private String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/state";
  }

  Access open(RunState state) {
    var bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    var token = HexFormat.of().formatHex(bytes);
    var authorization =
        "Basic " + Base64.getEncoder().encodeToString(("run:" + token).getBytes(UTF_8));
    byAuthorization.put(authorization, state);
    return new Access(
        Map.of("TF_HTTP_ADDRESS", address(), "TF_HTTP_USERNAME", "run", "TF_HTTP_PASSWORD", token),
        () -> byAuthorization.remove(authorization));
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      // Closing sends the reply at once; on a kept connection it would wait out Nagle's algorithm.
      exchange.getResponseHeaders().set("Connection", "close");
      var state =
          byAuthorization.get(
              requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""));
      if (state == null) {
        exchange.sendResponseHeaders(401, -1);
      } else if (exchange.getRequestMethod().equals("GET")) {
        read(state.current(), exchange);
      } else if (exchange.getRequestMethod().equals("POST")) {
        write(state, exchange);
      } else {
        exchange.sendResponseHeaders(405, -1);
      }
    }
  }

  private static void read(TofuState state, HttpExchange exchange) throws IOException {
    if (!state.exists()) {
      exchange.sendResponseHeaders(204, -1);
      return;
    }
    var body = state.json().getBytes(UTF_8);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private static void write(RunState state, HttpExchange exchange) throws IOException {
    var next = TofuState.of(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    try {
      state.write(next);
      exchange.sendResponseHeaders(200, -1);
    } catch (RuntimeException e) {
      // RunState remembers the cause, and the run reports it.
      exchange.sendResponseHeaders(409, -1);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
