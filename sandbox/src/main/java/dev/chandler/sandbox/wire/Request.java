package dev.chandler.sandbox.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.io.ByteSource;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * An HTTP request, fully buffered in memory.
 *
 * @param target the path and query, still encoded
 * @param headers by lower-case name
 */
public record Request(String method, String target, Map<String, String> headers, ByteSource body) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static Request read(HttpExchange exchange) throws IOException {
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

  public String header(String name) {
    return headers.getOrDefault(name, "");
  }

  /** Returns a copy with this header, whose name must be in lower case. */
  public Request with(String header, String value) {
    var all = new TreeMap<>(headers);
    all.put(header, value);
    return new Request(method, target, all, body);
  }

  public String rawPath() {
    return Splitter.on('?').splitToList(target).getFirst();
  }

  public String path() {
    return URLDecoder.decode(rawPath().replace("+", "%2B"), UTF_8);
  }

  public Map<String, String> query() {
    return byKey(queryPairs());
  }

  /**
   * Returns the query parameters. Unlike {@link #query}, it keeps every value of a repeated key.
   */
  public List<Map.Entry<String, String>> queryPairs() {
    return pairs(target.contains("?") ? target.substring(target.indexOf('?') + 1) : "");
  }

  /** The parameters of a call in the query protocol, which IAM and STS speak. */
  public Map<String, String> parameters() {
    return header("content-type").startsWith("application/x-www-form-urlencoded")
        ? byKey(pairs(text()))
        : query();
  }

  /**
   * Parses the body as a JSON object. Each call returns a new copy, which the caller may modify.
   */
  public ObjectNode json() {
    return objectIn(text());
  }

  /** Parses text as a JSON object. Returns an empty object if the text is anything else. */
  public static ObjectNode objectIn(String text) {
    try {
      return JSON.readTree(text) instanceof ObjectNode object ? object : JSON.createObjectNode();
    } catch (JsonProcessingException e) {
      return JSON.createObjectNode();
    }
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  public byte[] bytes() {
    try {
      return body.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, String> byKey(List<Map.Entry<String, String>> pairs) {
    var values = new TreeMap<String, String>();
    pairs.forEach(pair -> values.put(pair.getKey(), pair.getValue()));
    return values;
  }

  private static List<Map.Entry<String, String>> pairs(String encoded) {
    var pairs = new ArrayList<Map.Entry<String, String>>();
    for (var pair : Splitter.on('&').omitEmptyStrings().split(encoded)) {
      var parts = Splitter.on('=').limit(2).splitToList(pair);
      pairs.add(
          Map.entry(
              URLDecoder.decode(parts.getFirst(), UTF_8),
              parts.size() == 1 ? "" : URLDecoder.decode(parts.getLast(), UTF_8)));
    }
    return pairs;
  }
}
