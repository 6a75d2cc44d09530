package dev.chandler.e2e.monitoring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Json;
import dev.chandler.core.OrphanKiller;
import dev.chandler.e2e.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A real Prometheus server that evaluates the shipped rules. conda-forge has no promtool. */
final class Prometheus implements AutoCloseable {
  static final Path SHIPPED = Rig.CHECKOUT.resolve("install/src/main/resources/monitoring");

  private final HttpClient http = HttpClient.newHttpClient();
  private final Process process;
  private final URI address;

  /** It scrapes each target, given as host and port. */
  Prometheus(Path folder, String... targets) throws IOException {
    var config =
        Files.writeString(
            folder.resolve("prometheus.yaml"),
            """
            global: {scrape_interval: 3s, evaluation_interval: 1s}
            rule_files: [%s]
            scrape_configs: [{job_name: chandler, static_configs: [{targets: %s}]}]
            """
                .formatted(
                    Json.write(SHIPPED.resolve("alerts.yaml").toString()), Json.write(targets)));
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = URI.create("http://127.0.0.1:" + free.getLocalPort());
    }
    var log = folder.resolve("log");
    process =
        new ProcessBuilder(
                Rig.TOOLS.resolve("bin/prometheus").toString(),
                "--config.file=" + config,
                "--web.listen-address=" + address.getAuthority(),
                "--web.enable-remote-write-receiver",
                "--storage.tsdb.path=" + folder.resolve("data"),
                // It takes samples that are up to half of this old.
                "--storage.tsdb.min-block-duration=2d")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    OrphanKiller.tie(process);
    eventually()
        .until(() -> !process.isAlive() || Files.readString(log).contains("Server is ready"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  /** Each rule as the server read it, with its active alerts. */
  Stream<JsonNode> rules() {
    return get("rules").path("groups").valueStream().flatMap(it -> it.path("rules").valueStream());
  }

  JsonNode rule(String name) {
    return rules().filter(it -> it.path("name").asText().equals(name)).findFirst().orElseThrow();
  }

  List<JsonNode> query(String query) {
    return get("query?query=" + URLEncoder.encode(query, UTF_8))
        .path("result")
        .valueStream()
        .toList();
  }

  /** The result at each minute between two times, which are in seconds. */
  Stream<JsonNode> query(String query, long start, long end) {
    var range = "query_range?step=60&start=" + start + "&end=" + end;
    return get(range + "&query=" + URLEncoder.encode(query, UTF_8)).path("result").valueStream();
  }

  void write(byte[] request) {
    send(request("write").POST(HttpRequest.BodyPublishers.ofByteArray(request)));
  }

  private JsonNode get(String path) {
    return Json.read(send(request(path))).path("data");
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(address.resolve("/api/v1/" + path));
  }

  private String send(HttpRequest.Builder request) {
    var response = Rig.io(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    assertThat(response.statusCode())
        .as("%s: %s", response.uri(), response.body())
        .isBetween(200, 204);
    return response.body();
  }

  @Override
  public void close() {
    http.close();
    process.destroyForcibly().onExit().join();
  }
}
