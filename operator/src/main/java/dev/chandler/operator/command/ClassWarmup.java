package dev.chandler.operator.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.chandler.operator.cluster.Clients;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.log.Logging;
import dev.chandler.runtime.tls.CertificateAuthority;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import picocli.CommandLine;

/**
 * Loads the classes that the operator needs in order to start. The image's build runs it, and has
 * the JVM archive those classes, so that a new pod admits other pods sooner.
 */
public final class ClassWarmup {
  private static final String HOST = "127.0.0.1";

  private ClassWarmup() {}

  /** The only argument is an empty folder to write into. */
  public static void main(String[] args) throws IOException {
    Logging.forServer();
    var command = new OperatorCommand();
    var folder = Path.of(args[0]);
    CommandLines.configured(new CommandLine(command))
        .parseArgs(
            "--installation=warmup",
            "--work-dir=" + folder,
            "--kubeconfig=" + emptyCluster(folder));
    try (var client = Clients.builder(command.cluster.config()).build()) {
      AllKinds.OFFLINE
          .all()
          .forEach(kind -> client.resources(kind.objectType()).inAnyNamespace().list());
      client.secrets().inAnyNamespace().list();
      client.pods().inAnyNamespace().list();
    }
    System.exit(0);
  }

  /**
   * Starts a TLS server on loopback that answers every request with an empty list. Returns its
   * kubeconfig.
   */
  public static Path emptyCluster(Path folder) throws IOException {
    var authority =
        CertificateAuthority.create(
            "warmup", InstantSource.system().instant(), Duration.ofHours(1));
    var server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral(HOST), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(authority.issueServer(HOST).sslContext()));
    server.createContext("/", ClassWarmup::listNothing);
    server.start();
    Files.writeString(folder.resolve("ca.crt"), authority.root().certificate());
    return Files.writeString(
        folder.resolve("kubeconfig"),
        """
        current-context: it
        contexts: [{name: it, context: {cluster: it, user: it}}]
        clusters: [{name: it, cluster: {server: "https://%s:%d", certificate-authority: ca.crt}}]
        users: [{name: it, user: {token: none}}]
        """
            .formatted(HOST, server.getAddress().getPort()));
  }

  private static void listNothing(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, 0);
      exchange.getResponseBody().write("{\"metadata\": {}, \"items\": []}".getBytes(UTF_8));
    }
  }
}
