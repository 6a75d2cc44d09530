package dev.chandler.sandbox.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.kms.KeyUse;
import dev.chandler.sandbox.wire.Principal;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.Map;

/** The KMS key that encrypts a queue, if it has one. SQS uses the key on a principal's behalf. */
record QueueKey(ServiceContext surroundings, Queue queue, JsonNode attributes) {
  /** Throws if the action needs the key, and the principal cannot use it. */
  void check(Principal principal, String action) throws IOException {
    var reference = attributes.path("KmsMasterKeyId").asText();
    if (reference.isEmpty()) {
      return;
    }
    var use = new KeyUse(surroundings, queue.scope(), "sqs", Map.of("aws:sqs:arn", queue.arn()));
    switch (action) {
      case "SendMessage", "SendMessageBatch" ->
          use.require(principal, reference, KeyUse.GENERATE, KeyUse.DECRYPT);
      case "ReceiveMessage" -> use.require(principal, reference, KeyUse.DECRYPT);
      default -> {}
    }
  }
}
