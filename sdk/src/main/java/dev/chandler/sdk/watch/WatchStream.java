package dev.chandler.sdk.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.runtime.json.StoredJson;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON lines from the API server, within a deadline. An informer is not used, because it
 * would wait on a silent connection for up to ten minutes, and would stop at an object that its
 * model cannot read.
 */
record WatchStream(KubernetesClient client, String path, Duration deadline) {
  /** The API server has answered with an error. */
  static final class Refused extends IOException {
    final int code;

    Refused(int code, String message) {
      super("the API server answered " + code + ": " + message);
      this.code = code;
    }
  }

  /** Passes each line to the consumer, and returns when the server ends the response. */
  void read(Map<String, String> query, Consumer<ObjectNode> each)
      throws IOException, InterruptedException {
    var reader = Executors.newVirtualThreadPerTaskExecutor();
    try {
      var _ =
          reader.submit(() -> copy(query, each)).get(deadline.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException(
          "the connection was still open after "
              + deadline.toSeconds()
              + " s, and is taken for dead",
          e);
    } catch (ExecutionException e) {
      throw switch (e.getCause()) {
        case Refused cause -> cause;
        case UncheckedIOException cause when cause.getCause() instanceof Refused refused -> refused;
        case null, default -> new IOException(String.valueOf(e.getCause()), e);
      };
    } finally {
      reader.shutdownNow();
      // Waits for the reader, so that no line of this response arrives after the next has begun.
      reader.close();
    }
  }

  private boolean copy(Map<String, String> query, Consumer<ObjectNode> each)
      throws IOException, InterruptedException, ExecutionException {
    var http = client.getHttpClient();
    var url =
        client.getMasterUrl().toString().replaceAll("/$", "")
            + path
            + query.entrySet().stream()
                .map(it -> it.getKey() + "=" + URLEncoder.encode(it.getValue(), UTF_8))
                .collect(Collectors.joining("&", "?", ""));
    var pending =
        http.sendAsync(
            http.newHttpRequestBuilder().uri(url).forStreaming().build(), InputStream.class);
    try (var lines = new BufferedReader(new InputStreamReader(pending.get().body(), UTF_8))) {
      var response = pending.get();
      if (!response.isSuccessful()) {
        throw new Refused(response.code(), reason(lines.readLine()));
      }
      for (var line = lines.readLine(); line != null; line = lines.readLine()) {
        each.accept(StoredJson.envelope(line));
      }
      return true;
    } finally {
      pending.cancel(true);
    }
  }

  private static String reason(@Nullable String body) {
    try {
      return Trees.JSON.readTree(body == null ? "" : body).path("message").asText("no reason");
    } catch (IOException notAStatus) {
      return "no reason";
    }
  }
}
