package dev.chandler.cli.comment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chandler.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The comments of one pull request, on loopback, with the refusals of GitHub or of GitLab. */
public final class Forge implements AutoCloseable {
  public enum Service {
    GITHUB,
    GITLAB
  }

  public static final String TOKEN = "the-token";
  public static final String READ_ONLY_TOKEN = "read-only";
  public static final String BOT = "github-actions[bot]";

  public record Note(long id, String author, String body) {}

  private record Reply(int status, Object body) {}

  public final List<Note> notes = new CopyOnWriteArrayList<>();
  public volatile String head = "c1";

  private final AtomicLong ids = new AtomicLong(5_000_000_000L);
  private final boolean isGitHub;
  private final HttpServer server;

  public Forge(Service service) throws IOException {
    isGitHub = service == Service.GITHUB;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            var reply = answer(exchange);
            var bytes = Json.write(reply.body()).getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.status(), reply.status() == 204 ? -1 : bytes.length);
            if (reply.status() != 204) {
              exchange.getResponseBody().write(bytes);
            }
          }
        });
    server.start();
  }

  /** The variables of a job for a commit. It runs on the result of the merge. */
  public Map<String, String> job(String commit, String token, Path folder) throws IOException {
    var url = "http://127.0.0.1:" + server.getAddress().getPort();
    var event = Map.of("pull_request", Map.of("number", 7, "head", Map.of("sha", commit)));
    return new HashMap<>(
        isGitHub
            ? Map.of(
                "GITHUB_ACTIONS",
                "true",
                "GITHUB_TOKEN",
                token,
                "GITHUB_API_URL",
                url,
                "GITHUB_GRAPHQL_URL",
                url + "/graphql",
                "GITHUB_SERVER_URL",
                url,
                "GITHUB_REPOSITORY",
                "acme/shop",
                "GITHUB_RUN_ID",
                "1",
                "GITHUB_SHA",
                "merged",
                "GITHUB_EVENT_PATH",
                Files.writeString(folder.resolve("event"), Json.write(event)).toString())
            : Map.of(
                "GITLAB_CI",
                "true",
                "GITLAB_TOKEN",
                token,
                "CI_API_V4_URL",
                url,
                "CI_MERGE_REQUEST_PROJECT_ID",
                "3",
                "CI_MERGE_REQUEST_IID",
                "7",
                "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA",
                commit,
                "CI_COMMIT_SHA",
                "merged",
                "CI_JOB_URL",
                url + "/job"));
  }

  public Note add(String author, String body) {
    var note = new Note(ids.incrementAndGet(), author, body);
    notes.add(note);
    return note;
  }

  public int limit() {
    return isGitHub ? 65_536 : 1_000_000;
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    var headers = exchange.getRequestHeaders();
    var token = Objects.toString(headers.getFirst("Authorization"), "").replace("Bearer ", "");
    if (!List.of(TOKEN, READ_ONLY_TOKEN).contains(token)) {
      return refusal(401, "Bad credentials");
    }
    if (isGitHub && !headers.containsKey("User-Agent")) {
      return refusal(403, "Please make sure your request has a User-Agent header");
    }
    var method = exchange.getRequestMethod();
    var path = exchange.getRequestURI().getPath();
    var sent = Json.readOrMissing(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    var request = isGitHub ? "/repos/acme/shop/pulls/7" : "/projects/3/merge_requests/7";
    var list = isGitHub ? "/repos/acme/shop/issues/7/comments" : request + "/notes";
    var one = isGitHub ? "/repos/acme/shop/issues/comments/" : list + "/";
    if (isGitHub && method.equals("POST") && path.equals("/graphql")) {
      return new Reply(200, Map.of("data", Map.of("viewer", Map.of("login", BOT))));
    }
    if (method.equals("GET")) {
      if (path.equals("/user")) {
        return isGitHub
            ? refusal(403, "Resource not accessible by integration")
            : new Reply(200, Map.of("id", BOT.hashCode()));
      }
      if (path.equals(request)) {
        return new Reply(200, isGitHub ? Map.of("head", Map.of("sha", head)) : Map.of("sha", head));
      }
      return path.equals(list) ? page(exchange) : refusal(404, "Not Found");
    }
    if (token.equals(READ_ONLY_TOKEN)) {
      return refusal(403, "Resource not accessible by integration");
    }
    var note = notes.stream().filter(it -> path.equals(one + it.id())).findFirst().orElse(null);
    if (note != null && method.equals("DELETE")) {
      notes.remove(note);
      return new Reply(204, "");
    }
    var body = sent.path("body").asText();
    if (body.isBlank() || body.length() > limit()) {
      return refusal(isGitHub ? 422 : 400, "Body is blank or too long");
    }
    if (path.equals(list) && method.equals("POST")) {
      return new Reply(201, shown(add(BOT, body)));
    }
    // A token that may write can edit anyone's comment.
    if (note != null && method.equals(isGitHub ? "PATCH" : "PUT")) {
      notes.set(notes.indexOf(note), new Note(note.id(), note.author(), body));
      return new Reply(200, shown(note));
    }
    return refusal(404, "Not Found");
  }

  /** GitLab leaves out the notes that the caller may not see after it has made the page. */
  private Reply page(HttpExchange exchange) {
    var query =
        Splitter.on('&')
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split(Objects.toString(exchange.getRequestURI().getQuery(), ""));
    int size =
        Math.min(100, Integer.parseInt(query.getOrDefault("per_page", isGitHub ? "30" : "20")));
    int page = Integer.parseInt(query.getOrDefault("page", "1"));
    var all = isGitHub || "asc".equals(query.get("sort")) ? notes : notes.reversed();
    exchange
        .getResponseHeaders()
        .add(
            "Link",
            "<?page=1>; rel=\"first\""
                + (page * size < all.size() ? ", <?page=" + (page + 1) + ">; rel=\"next\"" : ""));
    return new Reply(
        200,
        all.stream()
            .skip((page - 1L) * size)
            .limit(size)
            .filter(it -> isGitHub || !it.author().equals("hidden"))
            .map(this::shown)
            .toList());
  }

  private Map<String, Object> shown(Note note) {
    return isGitHub
        ? Map.of("id", note.id(), "body", note.body(), "user", Map.of("login", note.author()))
        : Map.of(
            "id", note.id(), "body", note.body(), "author", Map.of("id", note.author().hashCode()));
  }

  private static Reply refusal(int status, String message) {
    return new Reply(status, Map.of("message", message));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
