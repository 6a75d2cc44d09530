package dev.chandler.sdk.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.Refusal;
import io.fabric8.zjsonpatch.DiffFlags;
import io.fabric8.zjsonpatch.JsonDiff;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one AdmissionReview. */
final class Review {
  private static final Logger LOG = LoggerFactory.getLogger(Review.class);
  private static final ObjectMapper JSON = new ObjectMapper();

  private Review() {}

  /**
   * The reply's JSON.
   *
   * @throws IOException if the body is no AdmissionReview
   */
  static byte[] answer(Capability capability, byte[] body) throws IOException {
    var request = JSON.readTree(body).path("request");
    if (!request.path("uid").isTextual()
        || !(request.path("object") instanceof ObjectNode received)) {
      throw new IOException("Not an AdmissionReview with request.uid and request.object");
    }
    var reply =
        JSON.createObjectNode()
            .put("apiVersion", "admission.k8s.io/v1")
            .put("kind", "AdmissionReview");
    var response = reply.putObject("response").put("uid", request.path("uid").asText());
    try {
      var edited = received.deepCopy();
      for (var rule : capability.rules()) {
        rule.apply(request.path("operation").asText(), request.path("namespace").asText(), edited);
      }
      allow(
          response, JsonDiff.asJson(received, edited, DiffFlags.dontNormalizeOpIntoMoveAndCopy()));
    } catch (Refusal refusal) {
      deny(response, 422, String.valueOf(refusal.getMessage()));
    } catch (RuntimeException e) {
      LOG.error("Capability {} failed", capability.name(), e);
      deny(response, 500, capability.name() + " failed; its log says why");
    }
    return JSON.writeValueAsBytes(reply);
  }

  private static void allow(ObjectNode response, JsonNode patch) throws IOException {
    response.put("allowed", true);
    if (!patch.isEmpty()) {
      response.put("patchType", "JSONPatch").put("patch", JSON.writeValueAsBytes(patch));
    }
  }

  private static void deny(ObjectNode response, int code, String message) {
    response.put("allowed", false).putObject("status").put("code", code).put("message", message);
  }
}
