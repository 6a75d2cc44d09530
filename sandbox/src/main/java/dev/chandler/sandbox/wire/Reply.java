package dev.chandler.sandbox.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An HTTP reply, fully buffered in memory. */
public record Reply(int status, Map<String, List<String>> headers, ByteSource body) {
  private static final Set<String> PER_CONNECTION =
      Set.of("connection", "transfer-encoding", "date");
  private static final Set<String> OF_THE_BODY = Set.of("content-length", "x-amz-crc32");

  public static Reply of(int status, String contentType, String body) {
    return new Reply(
        status,
        Map.of("content-type", List.of(contentType)),
        ByteSource.wrap(body.getBytes(UTF_8)));
  }

  public boolean succeeded() {
    return status < 300;
  }

  /** Returns a header's first value; empty if there is none. */
  public String header(String name) {
    return headers.entrySet().stream()
        .filter(it -> it.getKey().equalsIgnoreCase(name))
        .flatMap(it -> it.getValue().stream())
        .findFirst()
        .orElse("");
  }

  public String text() throws IOException {
    return body.asCharSource(UTF_8).read();
  }

  public ObjectNode json() throws IOException {
    return Request.objectIn(text());
  }

  /** Returns a copy with a new body, and without the headers that described the old body. */
  public Reply saying(String text) {
    return new Reply(
        status,
        Maps.filterKeys(headers, name -> !OF_THE_BODY.contains(name)),
        ByteSource.wrap(text.getBytes(UTF_8)));
  }

  /** Returns a copy with this header, whose name must be in lower case. */
  public Reply with(String header, String value) {
    var all = new HashMap<>(Maps.filterKeys(headers, name -> !name.equalsIgnoreCase(header)));
    all.put(header, List.of(value));
    return new Reply(status, all, body);
  }

  public void send(HttpExchange exchange) throws IOException {
    exchange
        .getResponseHeaders()
        .putAll(Maps.filterKeys(headers, name -> !PER_CONNECTION.contains(name)));
    var empty = body.isEmpty() || exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, empty ? -1 : body.size());
    if (!empty) {
      body.copyTo(exchange.getResponseBody());
    }
  }
}
