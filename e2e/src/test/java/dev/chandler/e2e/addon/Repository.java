package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.io;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.runtime.json.Trees;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Serves charts on loopback, as an HTTP repository and as an OCI registry. */
public final class Repository implements AutoCloseable {
  private static final Path WIDGET = Rig.CHECKOUT.resolve("e2e/src/test/resources/widget");

  /** The status of every answer, unless it is 0. */
  volatile int failing;

  private final HttpServer server =
      io(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
  private final Path folder = io(() -> Files.createTempDirectory("charts"));
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final Map<String, List<Object>> index = new ConcurrentHashMap<>();
  private final String login;

  /** It asks for the login {@code user:password}, unless that is empty. */
  public Repository(String login) {
    this.login = login;
    server.createContext("/", this::serve);
    server.start();
  }

  String url(String scheme) {
    return scheme + "://127.0.0.1:" + server.getAddress().getPort() + "/charts";
  }

  /** The field {@code chart} for a version of the tests' own chart. */
  public String widget(String version) {
    return "chart: {repository: '%s', name: widget, version: %s}".formatted(url("http"), version);
  }

  /** Publishes a version of the tests' own chart, with further files. */
  public Repository publishWidget(String version, Map<String, String> more) {
    var _ = io(() -> publish(widgetIn(Files.createTempDirectory(folder, "widget"), version, more)));
    return this;
  }

  static Path widgetIn(Path chart, String version, Map<String, String> more) throws IOException {
    var all = new HashMap<>(more);
    all.putIfAbsent("Chart.yaml", "{apiVersion: v2, name: widget, version: " + version + "}");
    for (var file : List.of("values.yaml", "templates/widget.yaml")) {
      all.put(file, Files.readString(WIDGET.resolve(file)));
    }
    for (var file : all.entrySet()) {
      Files.createDirectories(chart.resolve(file.getKey()).getParent());
      Files.writeString(chart.resolve(file.getKey()), file.getValue());
    }
    return chart;
  }

  /** Returns its Chart.yaml. */
  JsonNode publish(Path chart) throws IOException {
    var about = Trees.ofYaml(Files.readString(chart.resolve("Chart.yaml")));
    var name = about.get("name").asText();
    var version = about.get("version").asText();
    var archive = folder.resolve(name + "-" + version + ".tgz");
    if (about.has("dependencies") && !Files.exists(chart.resolve("charts"))) {
      // Helm would not pack it without them.
      Outcome.of(
              Map.of(),
              "",
              List.of(
                  "tar",
                  "-czf",
                  archive.toString(),
                  "-C",
                  chart.getParent().toString(),
                  chart.getFileName().toString(),
                  "--transform=s,^[^/]*," + name + ","))
          .ok();
    } else {
      Outcome.of(
              Map.of(),
              "",
              List.of(
                  Rig.TOOLS.resolve("bin/helm").toString(),
                  "package",
                  chart.toString(),
                  "-d",
                  folder.toString()))
          .ok();
    }
    var bytes = Files.readAllBytes(archive);
    files.put("/charts/" + archive.getFileName(), bytes);
    index
        .computeIfAbsent(name, _ -> new CopyOnWriteArrayList<>())
        .add(
            Map.of(
                "apiVersion",
                "v2",
                "name",
                name,
                "version",
                version,
                "urls",
                List.of(archive.getFileName().toString())));
    files.put(
        "/charts/index.yaml",
        Json.write(Map.of("apiVersion", "v1", "entries", index)).getBytes(UTF_8));

    var root = "/v2/charts/" + name;
    var manifest =
        Map.of(
            "schemaVersion", 2,
            "config",
                blob(
                    root,
                    "application/vnd.cncf.helm.config.v1+json",
                    about.toString().getBytes(UTF_8)),
            "layers",
                List.of(blob(root, "application/vnd.cncf.helm.chart.content.v1.tar+gzip", bytes)));
    var text = Json.write(manifest).getBytes(UTF_8);
    List.of(version, digest(text)).forEach(it -> files.put(root + "/manifests/" + it, text));
    return about;
  }

  private Map<String, Object> blob(String root, String type, byte[] content) {
    files.put(root + "/blobs/" + digest(content), content);
    return Map.of("mediaType", type, "digest", digest(content), "size", content.length);
  }

  private static String digest(byte[] content) {
    return "sha256:" + Hashing.sha256().hashBytes(content);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      var path = exchange.getRequestURI().getPath();
      var content = files.get(path);
      var expected = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
      var headers = exchange.getResponseHeaders();
      if (!login.isEmpty()
          && !expected.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        headers.set("WWW-Authenticate", "Basic realm=\"charts\"");
        exchange.sendResponseHeaders(401, -1);
      } else if (content == null || failing != 0) {
        exchange.sendResponseHeaders(failing != 0 ? failing : 404, -1);
      } else {
        headers.set(
            "Content-Type",
            path.contains("/manifests/")
                ? "application/vnd.oci.image.manifest.v1+json"
                : "application/octet-stream");
        headers.set("Docker-Content-Digest", digest(content));
        headers.set("Content-Length", Integer.toString(content.length));
        var bodiless = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(200, bodiless ? -1 : content.length);
        if (!bodiless) {
          exchange.getResponseBody().write(content);
        }
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    io(
        () -> {
          MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
          return folder;
        });
  }
}
