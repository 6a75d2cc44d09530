package dev.chandler.sandbox.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;

/** Signed calls to MSK. */
public record MskCalls(Cloud cloud) {
  public static String path(String type, String arn) {
    return "/v1/" + type + "/" + URLEncoder.encode(arn, UTF_8);
  }

  public JsonNode get(String path) {
    return call("GET", path, "");
  }

  public JsonNode call(String method, String path, Object body) {
    return new RestCalls(cloud, "kafka").call(method, path, body);
  }
}
