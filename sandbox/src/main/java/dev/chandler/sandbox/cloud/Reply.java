package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An HTTP reply, held whole. */
record Reply(int status, Map<String, List<String>> headers, ByteSource body) {
  private static final Set<String> PER_CONNECTION =
      Set.of("connection", "transfer-encoding", "date");

  static Reply of(int status, String contentType, String body) {
    return new Reply(
        status,
        Map.of("content-type", List.of(contentType)),
        ByteSource.wrap(body.getBytes(UTF_8)));
  }

  boolean succeeded() {
    return status < 300;
  }

  String text() throws IOException {
    return body.asCharSource(UTF_8).read();
  }

  void send(HttpExchange exchange) throws IOException {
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
