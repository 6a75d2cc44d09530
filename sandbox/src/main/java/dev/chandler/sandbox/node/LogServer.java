package dev.chandler.sandbox.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.chandler.runtime.tls.KeyAndCertificate;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import org.awaitility.Awaitility;

/**
 * The part of a kubelet's API that {@code kubectl logs} uses, with {@code --follow} and {@code
 * --tail}.
 */
final class LogServer {
  private final HttpsServer server;
  private final Collection<ModulePod> pods;

  LogServer(KeyAndCertificate identity, Collection<ModulePod> pods) throws IOException {
    this.pods = pods;
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(identity.sslContext()));
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/containerLogs/", this::serve);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  private void serve(HttpExchange exchange) throws IOException {
    var uri = exchange.getRequestURI();
    var query =
        uri.getQuery() == null
            ? Map.<String, String>of()
            : Splitter.on('&').omitEmptyStrings().withKeyValueSeparator('=').split(uri.getQuery());
    var found =
        pods.stream()
            .filter(
                it ->
                    uri.getPath()
                        .startsWith(
                            "/containerLogs/"
                                + it.pod().getMetadata().getNamespace()
                                + "/"
                                + it.pod().getMetadata().getName()
                                + "/"))
            .findFirst();
    try (exchange) {
      if (found.isEmpty()) {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write((StandInNode.NOTICE + "\n").getBytes(UTF_8));
        return;
      }
      var file = found.get().log();
      try (var log = Files.newInputStream(file)) {
        var lines = new String(log.readAllBytes(), UTF_8).split("(?<=\n)", -1);
        exchange.sendResponseHeaders(200, 0);
        var out = exchange.getResponseBody();
        // The last element is the unfinished line, so it does not count towards tailLines.
        int first =
            query.containsKey("tailLines")
                ? Math.max(0, lines.length - 1 - Integer.parseInt(query.get("tailLines")))
                : 0;
        out.write(String.join("", List.of(lines).subList(first, lines.length)).getBytes(UTF_8));
        if ("true".equals(query.get("follow"))) {
          follow(log, out, file);
        }
      }
    }
  }

  /** Streams the log until the pod is deleted, or a write fails because the client has left. */
  private static void follow(InputStream log, OutputStream out, Path file) {
    Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollInterval(Duration.ofMillis(100))
        .forever()
        .until(
            () -> {
              var gone = !Files.exists(file);
              log.transferTo(out);
              out.flush();
              return gone;
            });
  }
}
