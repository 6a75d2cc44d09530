package dev.chandler.operator.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImpersonationTest {
  private final List<Headers> requests = new CopyOnWriteArrayList<>();

  @TempDir Path folder;
  private HttpServer server;

  @BeforeEach
  void startAServerWithNoPods() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange.getRequestHeaders());
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, 0);
            exchange.getResponseBody().write("{\"items\": []}".getBytes(UTF_8));
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
    System.clearProperty(Config.KUBERNETES_KUBECONFIG_FILE);
  }

  @Test
  void aCommandActsAsTheUserThatItsContextImpersonates() throws IOException {
    var headers = listPodsIn("ann");

    assertThat(headers.get("Impersonate-User")).containsExactly("ann");
    assertThat(headers.get("Impersonate-Group")).containsExactly("shop", "dev");
    assertThat(headers.get("Impersonate-Extra-example.com%2Fticket")).containsExactly("a");
  }

  @Test
  void anotherContextsImpersonationDoesNotApply() throws IOException {
    assertThat(listPodsIn("admin").keySet()).noneMatch(it -> it.startsWith("Impersonate"));
  }

  @Test
  void aUidIsRefusedAndNotLeftOut() {
    assertThatThrownBy(() -> listPodsIn("uid")).hasMessageContaining("as-uid");
    assertThat(requests).isEmpty();
  }

  private Headers listPodsIn(String context) throws IOException {
    var options = new ClusterOptions();
    options.context = context;
    options.kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            clusters: [{name: it, cluster: {server: "http://127.0.0.1:%d"}}]
            contexts:
              - {name: ann, context: {cluster: it, user: ann}}
              - {name: admin, context: {cluster: it, user: admin}}
              - {name: uid, context: {cluster: it, user: uid}}
            users:
              - name: ann
                user: {token: t, as: ann, as-groups: [shop, dev], as-user-extra: {example.com/ticket: [a]}}
              - {name: admin, user: {token: t}}
              - {name: uid, user: {token: t, as: ann, as-uid: "7"}}
            """
                .formatted(server.getAddress().getPort()));
    try (var client = options.connect(Optional.empty())) {
      assertThat(client.pods().list().getItems()).isEmpty();
    }
    return requests.getLast();
  }
}
