package dev.chandler.sdk.server;

import com.fasterxml.jackson.core.JsonToken;
import com.sun.net.httpserver.HttpExchange;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Decision;
import dev.chandler.sdk.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and writes the wire format of AdmissionReviews. */
final class ReviewCodec {
  private ReviewCodec() {}

  /**
   * Reads the uid from the start of a review whose rest cannot be parsed. The API server sends the
   * uid before the objects.
   */
  static Optional<String> uid(byte[] start) {
    try (var parser = Trees.JSON.createParser(start)) {
      for (var token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING
            && "uid".equals(parser.currentName())
            && parser.getParsingContext().pathAsPointer().toString().equals("/request/uid")) {
          return Optional.of(parser.getText());
        }
      }
    } catch (IOException unreadable) {
      // Without a uid, the review cannot be answered.
    }
    return Optional.empty();
  }

  static void answer(HttpExchange exchange, String uid, Verdict verdict) throws IOException {
    var none = Trees.JSON.createArrayNode();
    answer(exchange, uid, new Decision(verdict, none, none, Map.of(), List.of()));
  }

  static void answer(HttpExchange exchange, String uid, Decision decision) throws IOException {
    var reply =
        Trees.JSON
            .createObjectNode()
            .put("apiVersion", "admission.k8s.io/v1")
            .put("kind", "AdmissionReview");
    var verdict = decision.verdict();
    var response = reply.putObject("response").put("uid", uid).put("allowed", verdict.isAllowed());
    if (!verdict.isAllowed()) {
      response.putObject("status").put("code", verdict.code()).put("message", verdict.message());
    }
    if (!decision.patch().isEmpty()) {
      response.put("patchType", "JSONPatch").put("patch", Trees.bytes(decision.patch()));
    }
    // The API server drops a warning that holds a control character.
    verdict
        .warnings()
        .forEach(it -> response.withArrayProperty("warnings").add(it.replaceAll("\\p{Cc}+", " ")));
    decision
        .audit()
        .forEach((key, value) -> response.withObjectProperty("auditAnnotations").put(key, value));
    var body = Trees.bytes(reply);
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  static void fail(HttpExchange exchange, int status) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, -1);
    }
  }
}
