package dev.chandler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.chandler.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OfflineOutputTest {
  private static final String BUCKET =
      "---\n{apiVersion: chandler.dev/v1, kind: Bucket, metadata: {name: %s}, spec: %s}\n";
  private static final String RECIPE =
      "---\n{apiVersion: chandler.dev/v1, kind: Recipe, metadata: {name: r}, spec: {module: {git: {url: '%s', commit: "
          + "a".repeat(40)
          + "}}}}";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir Path folder;

  @Test
  void usersTextCannotDriveTheTerminalOrForgeALine() throws IOException {
    var exit =
        run(
            BUCKET.formatted("a", "{overrides: {\"\\e]0;x\\a\\x9b\\u202e\\r\\nforged\": 1}}"),
            "validate");

    assertThat(exit).isEqualTo(1);
    assertThat(err.toString()).contains("\\u001b]0;x\\u0007\\u009b\\u202e\\u000d\\nforged");
  }

  @Test
  void jsonKeepsItsValues() throws IOException {
    run(BUCKET.formatted("a", "{overrides: {\"\\e\\x9bé\": 1}}"), "validate", "-o", "json");

    assertThat(out.toString()).doesNotContain("\u001b", "\u009b");
    assertThat(Json.read(out.toString()).at("/errors/0/field").asText())
        .isEqualTo("spec.overrides.\u001b\u009bé");
  }

  @Test
  void aModuleThatCannotBeFetchedIsNotValid() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(503, -1);
          exchange.close();
        });
    server.start();
    try {
      var url = "http://127.0.0.1:" + server.getAddress().getPort() + "/r.git";

      assertThat(run(RECIPE.formatted(url), "validate")).isEqualTo(1);
      assertThat(out.toString()).isEmpty();
      assertThat(err.toString()).contains("spec.module", "503");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aCommitThatALocalRepositoryLacksPrintsNoStackTrace() throws Exception {
    var repository = folder.resolve("repository");
    assertThat(
            new ProcessBuilder("git", "init", "--quiet", repository.toString()).start().waitFor())
        .isZero();
    var stray = new ByteArrayOutputStream();
    var original = System.err;
    System.setErr(new PrintStream(stray, true, UTF_8));
    try {
      assertThat(run(RECIPE.formatted("file://" + repository), "validate")).isEqualTo(1);
    } finally {
      System.setErr(original);
    }

    assertThat(err.toString()).contains("has no commit");
    assertThat(stray.toString(UTF_8)).doesNotContain("jgit");
  }

  private int run(String manifests, String... command) throws IOException {
    var file = Files.writeString(folder.resolve("app.yaml"), manifests);
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(
            Stream.concat(Stream.of(command), Stream.of("-f", file.toString()))
                .toArray(String[]::new));
  }
}
