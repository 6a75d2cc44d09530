package dev.chandler.bench.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.bench.measure.Processes;
import dev.chandler.core.Json;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.zjsonpatch.JsonPatch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;

/** An admission webhook server on loopback. */
record ServerUnderTest(String name, String url, Processes processes) {
  private static final int CONNECTIONS = 16;

  /** One run of the load generator. */
  record Run(long requests, long p99Micros, long errors) {}

  /** Posts one AdmissionReview, and returns the server's response. */
  JsonNode ask(String path, JsonNode review) {
    // The server's certificate is not verified: it has its own CA, and is not what is measured.
    var config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl(url)
            .withTrustCerts()
            .withDisableHostnameVerification()
            .withRequestRetryBackoffLimit(0)
            .withHttp2Disable();
    try (var client = new KubernetesClientBuilder().withConfig(config.build()).build()) {
      var http = client.getHttpClient();
      var request =
          http.newHttpRequestBuilder().uri(url + path).post("application/json", review.toString());
      return Json.read(http.sendAsync(request.build(), String.class).join().body())
          .path("response");
    }
  }

  /** Returns the review's object with the server's patch applied. Waits for the server to start. */
  JsonNode mutated(String path, JsonNode review) throws IOException {
    var answer =
        Awaitility.await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .until(() -> ask(path, review), it -> it.has("patch"));
    var patch = Json.read(new String(answer.path("patch").binaryValue(), UTF_8));
    var object = JsonPatch.apply(patch, review.at("/request/object"));
    // Remove the annotation that Pepr adds to every object that it mutates.
    object.withObject("/metadata/annotations").remove("bench.pepr.dev/bench");
    return object;
  }

  /** Has wrk post the review to these paths in turn, over kept-alive connections. */
  Run load(Path wrk, Path script, Path review, Duration time, List<String> paths)
      throws IOException {
    var command =
        new ArrayList<>(
            List.of(
                wrk.toString(),
                "-t1",
                "-c" + CONNECTIONS,
                "-d" + time.toSeconds() + "s",
                "--timeout",
                "10s"));
    command.addAll(List.of("-s", script.toString(), url, "--", review.toString()));
    command.addAll(paths);
    var output =
        new String(
            new ProcessBuilder(command)
                .redirectErrorStream(true)
                .start()
                .getInputStream()
                .readAllBytes(),
            UTF_8);
    var run =
        Json.read(
            output
                .lines()
                .filter(it -> it.startsWith("{"))
                .findFirst()
                .orElseThrow(() -> new IOException(output)),
            Run.class);
    if (run.errors() > 0) {
      throw new IOException(name + " failed " + run.errors() + " requests\n" + output);
    }
    return run;
  }
}
