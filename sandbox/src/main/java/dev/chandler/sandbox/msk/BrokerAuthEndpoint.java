package dev.chandler.sandbox.msk;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.wire.Iam;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;

/**
 * An HTTP endpoint that authenticates and authorizes clients for the Kafka brokers. Each broker
 * gets its own unguessable path.
 */
final class BrokerAuthEndpoint implements AutoCloseable {
  private final Clusters clusters;
  private final ScramSecrets secrets;
  private final Iam iam;
  private final HttpServer server;

  BrokerAuthEndpoint(Clusters clusters, ScramSecrets secrets, Iam iam) throws IOException {
    this.iam = iam;
    this.clusters = clusters;
    this.secrets = secrets;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
  }

  /** Opens a path for one cluster, and returns the URL that the cluster's broker should call. */
  URI open(Scope scope, String arn) {
    var path = "/" + UUID.randomUUID() + "/";
    server.createContext(path, exchange -> serve(exchange, scope, arn));
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
  }

  void shut(URI address) {
    server.removeContext(address.getPath());
  }

  private void serve(HttpExchange exchange, Scope scope, String arn) throws IOException {
    try (exchange) {
      var request = Request.read(exchange);
      var cluster = clusters.peek(scope, arn);
      var answer = cluster.isEmpty() ? Optional.<String>empty() : answer(cluster.get(), request);
      Reply.of(answer.isPresent() ? 200 : 403, "text/plain", answer.orElse("")).send(exchange);
    }
  }

  private Optional<String> answer(Cluster cluster, Request request) throws IOException {
    var access = new IamAccess(iam, cluster);
    return switch (request.path().substring(request.path().lastIndexOf('/') + 1)) {
      case "password" -> secrets.password(cluster, request.text());
      case "identity" -> access.identify(request.text());
      case "permission" -> access.allows(request.text()) ? Optional.of("yes") : Optional.empty();
      default -> Optional.empty();
    };
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
