package dev.chandler.cli.comment;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Calls the JSON API of GitHub or GitLab. It follows no redirect and no link, so the token goes
 * only to the addresses that the job's variables give.
 */
final class RestApi {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final int LONGEST_ERROR = 300;

  private final String token;
  private final String permission;

  /**
   * Creates a client.
   *
   * @param permission a sentence that says what the token must be allowed to do
   */
  RestApi(String token, String permission) {
    this.token = token;
    this.permission = permission;
  }

  JsonNode get(String url) {
    return call("GET", url, Map.of());
  }

  /** Every item of a list. GitLab's pages can be short before the last, so only the link counts. */
  List<JsonNode> list(String url) {
    var items = new ArrayList<JsonNode>();
    for (int page = 1; ; page++) {
      var query = (url.contains("?") ? "&" : "?") + "per_page=100&page=" + page;
      var reply = send("GET", url + query, Map.of());
      Json.readOrMissing(reply.body()).forEach(items::add);
      if (reply.headers().allValues("Link").stream().noneMatch(it -> it.contains("rel=\"next\""))) {
        return items;
      }
    }
  }

  JsonNode call(String method, String url, Map<String, String> body) {
    return Json.readOrMissing(send(method, url, body).body());
  }

  private HttpResponse<String> send(String method, String url, Map<String, String> body) {
    var request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(TIMEOUT)
            .header("Authorization", "Bearer " + token)
            .header("Accept", "application/json")
            .header("Content-Type", "application/json")
            .header("User-Agent", "chandler")
            .method(
                method,
                body.isEmpty()
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofString(Json.write(body)))
            .build();
    var failed = "the comment was not posted: " + method + " " + url;
    try (var client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      var reply = client.send(request, BodyHandlers.ofString());
      int status = reply.statusCode();
      if (status / 100 == 2 || (status == 404 && method.equals("DELETE"))) {
        return reply;
      }
      throw new CommandFailure(
          failed
              + " was answered with "
              + status
              + ". "
              + (List.of(401, 403, 404).contains(status) ? permission : "Run the job again."),
          List.of(Ascii.truncate(reply.body().replace(token, "***"), LONGEST_ERROR, "...")));
    } catch (IOException e) {
      throw new CommandFailure(failed + " failed with " + e + ". Run the job again.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CommandFailure(failed + " was interrupted");
    }
  }
}
