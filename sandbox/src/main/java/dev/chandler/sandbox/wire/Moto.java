package dev.chandler.sandbox.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.awaitility.Awaitility;

/**
 * The client through which every call to moto passes.
 *
 * <p>moto keeps everything in memory, so each successful write is recorded in a journal and
 * replayed when moto restarts. Writes run one at a time, each after seeding moto's random numbers,
 * so that a replay generates the same ids.
 */
public final class Moto {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> PER_CONNECTION =
      Set.of(
          "host",
          "connection",
          "content-length",
          "expect",
          "upgrade",
          "http2-settings",
          "transfer-encoding",
          "proxy-connection",
          "x-moto-account-id");

  private record Write(
      long seed,
      String account,
      String method,
      String target,
      Map<String, String> headers,
      String body) {}

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private final Set<String> writtenOnce = ConcurrentHashMap.newKeySet();
  private final URI address;
  private final Path journal;

  public Moto(URI address, Path journal) {
    this.address = address;
    this.journal = journal;
  }

  /**
   * Builds a request from the gateway itself. Its signature is a dummy: moto reads the service and
   * region from it, and verifies nothing.
   */
  public static Request request(String service, String method, String target, String body) {
    return request(service, "us-east-1", method, target, body);
  }

  public static Request request(
      String service, String region, String method, String target, String body) {
    var authorization =
        "AWS4-HMAC-SHA256 Credential=gateway/20200101/"
            + region
            + "/"
            + service
            + "/aws4_request, SignedHeaders=host, Signature=0";
    var type = service.equals("s3") ? "application/xml" : "application/x-www-form-urlencoded";
    return new Request(
        method,
        target,
        Map.of("authorization", authorization, "content-type", type),
        ByteSource.wrap(body.getBytes(UTF_8)));
  }

  /** Waits for a newly started moto to answer, and replays the journal into it. */
  public void restore() throws IOException {
    Awaitility.await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> seed(0).succeeded());
    if (!Files.exists(journal)) {
      return;
    }
    try (var lines = Files.newBufferedReader(journal)) {
      for (var line = lines.readLine(); line != null; line = lines.readLine()) {
        // Skip an entry that a crash cut short. The next entry is intact, as it starts a new line.
        if (line.endsWith("\"}")) {
          replay(JSON.readValue(line, Write.class));
        }
      }
    }
  }

  /** Passes a call to moto unchanged. */
  public Reply forward(Call call) throws IOException {
    return call.operation().isWrite()
        ? write(call.account(), call.request())
        : read(call.account(), call.request());
  }

  public Reply read(String account, Request request) throws IOException {
    lock.readLock().lock();
    try {
      return send(account, request);
    } finally {
      lock.readLock().unlock();
    }
  }

  public Reply write(String account, Request request) throws IOException {
    var body = Base64.getEncoder().encodeToString(request.bytes());
    var write =
        new Write(
            ThreadLocalRandom.current().nextLong(Long.MAX_VALUE),
            account,
            request.method(),
            request.target(),
            request.headers(),
            body);
    lock.writeLock().lock();
    try {
      var reply = replay(write);
      if (reply.succeeded()) {
        Files.writeString(
            journal,
            "\n" + JSON.writeValueAsString(write),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      }
      return reply;
    } finally {
      lock.writeLock().unlock();
    }
  }

  /** Sends a write, unless this gateway process already has. It must be safe to repeat. */
  public void writeOnce(String account, Request request) throws IOException {
    var key = String.join(" ", account, request.header("authorization"), request.text());
    if (!writtenOnce.contains(key) && write(account, request).succeeded()) {
      writtenOnce.add(key);
    }
  }

  private Reply replay(Write write) throws IOException {
    seed(write.seed());
    return send(
        write.account(),
        new Request(
            write.method(),
            write.target(),
            write.headers(),
            ByteSource.wrap(Base64.getDecoder().decode(write.body()))));
  }

  private Reply seed(long seed) throws IOException {
    return send(
        Caller.DEFAULT_ACCOUNT,
        new Request("GET", "/moto-api/seed?a=" + seed, Map.of(), ByteSource.empty()));
  }

  private Reply send(String account, Request request) throws IOException {
    var builder =
        HttpRequest.newBuilder(URI.create(address + request.target()))
            .method(request.method(), HttpRequest.BodyPublishers.ofByteArray(request.bytes()))
            .header("x-moto-account-id", account);
    Maps.filterKeys(request.headers(), name -> !PER_CONNECTION.contains(name))
        .forEach(builder::header);
    try {
      var response = http.send(builder.build(), HttpResponse.BodyHandlers.ofByteArray());
      return new Reply(
          response.statusCode(), response.headers().map(), ByteSource.wrap(response.body()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
