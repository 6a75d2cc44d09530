package dev.chandler.sandbox.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.util.HashMap;
import java.util.Optional;

/**
 * One of moto's services that speak the JSON protocol, in one account and region.
 *
 * @param target what comes before the action in {@code X-Amz-Target}
 */
public record MotoJson(Moto moto, String service, String target, String account, String region) {
  /** Returns the result of a read, or empty if moto refuses it, as for a missing resource. */
  public Optional<ObjectNode> find(String action, JsonNode input) throws IOException {
    var reply = read(action, input);
    if (reply.status() >= 500) {
      throw new IOException("moto failed at " + service + ":" + action);
    }
    return reply.succeeded() ? Optional.of(reply.json()) : Optional.empty();
  }

  /** Makes a call that is not recorded in the journal. */
  public Reply read(String action, JsonNode input) throws IOException {
    return moto.read(account, request(action, input));
  }

  public Reply write(String action, JsonNode input) throws IOException {
    return moto.write(account, request(action, input));
  }

  /** Passes a call to moto, with the given input in place of the original. */
  public Reply forward(Call call, JsonNode input) throws IOException {
    var action = call.operation().action();
    return call.operation().isWrite() ? write(action, input) : read(action, input);
  }

  public Request request(String action, JsonNode input) {
    var headers = new HashMap<>(Moto.request(service, region, "POST", "/", "").headers());
    headers.put(
        "content-type", "application/x-amz-json-" + (service.equals("sqs") ? "1.0" : "1.1"));
    headers.put("x-amz-target", target + "." + action);
    return new Request("POST", "/", headers, ByteSource.wrap(input.toString().getBytes(UTF_8)));
  }
}
