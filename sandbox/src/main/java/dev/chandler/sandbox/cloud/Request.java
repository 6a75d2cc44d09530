package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.ByteSource;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * An HTTP request, held whole.
 *
 * @param target the path and query, still encoded
 * @param headers by lower-case name
 */
record Request(String method, String target, Map<String, String> headers, ByteSource body) {
  static Request read(HttpExchange exchange) throws IOException {
    var uri = exchange.getRequestURI();
    var headers = new TreeMap<String, String>();
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
    var target = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    return new Request(
        exchange.getRequestMethod(),
        target,
        headers,
        ByteSource.wrap(exchange.getRequestBody().readAllBytes()));
  }

  String header(String name) {
    return headers.getOrDefault(name, "");
  }

  String rawPath() {
    return Splitter.on('?').splitToList(target).getFirst();
  }

  String path() {
    return URLDecoder.decode(rawPath().replace("+", "%2B"), UTF_8);
  }

  Map<String, String> query() {
    return pairs(target.contains("?") ? target.substring(target.indexOf('?') + 1) : "");
  }

  /** The parameters of a call in the query protocol, which IAM and STS speak. */
  Map<String, String> parameters() {
    return header("content-type").startsWith("application/x-www-form-urlencoded")
        ? pairs(text())
        : query();
  }

  String text() {
    return new String(bytes(), UTF_8);
  }

  byte[] bytes() {
    try {
      return body.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, String> pairs(String encoded) {
    var pairs = new TreeMap<String, String>();
    for (var pair : Splitter.on('&').omitEmptyStrings().split(encoded)) {
      var parts = Splitter.on('=').limit(2).splitToList(pair);
      pairs.put(
          URLDecoder.decode(parts.getFirst(), UTF_8),
          parts.size() == 1 ? "" : URLDecoder.decode(parts.getLast(), UTF_8));
    }
    return pairs;
  }
}
