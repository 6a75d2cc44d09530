package dev.chandler.sdk.server;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.tls.Certified;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executors;

/** Serves each capability over HTTPS at {@code /mutate/<name>}. */
public final class AdmissionServer implements AutoCloseable {
  /** A review can hold two objects of the API server's largest size. */
  static final int MAX_BODY_BYTES = 7 << 20;

  static {
    // Without it each reply waits 40 ms on Nagle's algorithm. It is read when a first server
    // starts.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpsServer server;

  public AdmissionServer(
      InetSocketAddress address, Certified identity, List<Capability> capabilities)
      throws IOException {
    server = HttpsServer.create(address, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(identity.sslContext()));
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    capabilities.forEach(
        each -> server.createContext(path(each), exchange -> serve(each, exchange)));
    server.start();
  }

  static String path(Capability capability) {
    return "/mutate/" + capability.name();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  private static void serve(Capability capability, HttpExchange exchange) throws IOException {
    try (exchange) {
      var body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        exchange.sendResponseHeaders(413, -1);
        return;
      }
      byte[] reply;
      try {
        reply = Review.answer(capability, body);
      } catch (IOException malformed) {
        exchange.sendResponseHeaders(400, -1);
        return;
      }
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  @Override
  public void close() {
    server.stop(1);
  }
}
