package dev.chandler.sandbox.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoJson;
import java.util.Optional;

/** Identifies a queue, which may or may not exist. */
public record Queue(String account, String region, String name) {
  /** Returns the queue that an ARN names, or empty if it is not a queue's. */
  public static Optional<Queue> at(String arn) {
    var parts = Splitter.on(':').splitToList(arn);
    return arn.matches("arn:aws:sqs:[a-z\\d-]+:\\d{12}:[^:]+")
        ? Optional.of(new Queue(parts.get(4), parts.get(3), parts.get(5)))
        : Optional.empty();
  }

  /**
   * Returns the queue that a call is about. Its URL may have any host, and name another account.
   */
  static Queue in(JsonNode input, String account, String region) {
    if (!input.has("QueueUrl")) {
      return new Queue(
          input.path("QueueOwnerAWSAccountId").asText(account),
          region,
          input.path("QueueName").asText());
    }
    var path =
        Splitter.on('/').omitEmptyStrings().splitToList(input.path("QueueUrl").asText()).reversed();
    var owned = path.size() > 1 && path.get(1).matches("\\d{12}");
    return new Queue(owned ? path.get(1) : account, region, path.isEmpty() ? "" : path.getFirst());
  }

  /** The queue of this name or ARN in the same account and region. */
  Queue sibling(String nameOrArn) {
    return new Queue(account, region, nameOrArn.substring(nameOrArn.lastIndexOf(':') + 1));
  }

  public String arn() {
    return scope().arn("sqs", name);
  }

  public boolean isFifo() {
    return name.endsWith(".fifo");
  }

  Scope scope() {
    return new Scope(account, region);
  }

  MotoJson api(Moto moto) {
    return new MotoJson(moto, "sqs", "AmazonSQS", account, region);
  }

  /** Returns a new request body that names this queue. moto accepts a name in place of a URL. */
  ObjectNode input() {
    return Trees.object().put("QueueUrl", name);
  }
}
