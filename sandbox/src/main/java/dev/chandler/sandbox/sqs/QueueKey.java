package dev.chandler.sandbox.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.kms.KmsKeys;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Requirement;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The customer managed KMS key that encrypts a queue. SQS uses the key on the caller's behalf. */
record QueueKey(Queue queue, String reference, Optional<KmsKeys.Key> key, List<String> uses) {
  /** Returns the key that this action uses on this queue, or empty if it uses no customer key. */
  static Optional<QueueKey> usedBy(String action, Queue queue, JsonNode attributes, Moto moto)
      throws IOException {
    var reference = attributes.path("KmsMasterKeyId").asText();
    List<String> uses =
        switch (action) {
          case "SendMessage", "SendMessageBatch" -> List.of("kms:GenerateDataKey", "kms:Decrypt");
          case "ReceiveMessage" -> List.of("kms:Decrypt");
          default -> List.of();
        };
    if (uses.isEmpty() || reference.isEmpty() || KmsKeys.isAwsManaged(reference)) {
      return Optional.empty();
    }
    var key = new KmsKeys(moto, queue.account(), queue.region()).find(reference);
    return Optional.of(new QueueKey(queue, reference, key, uses));
  }

  /**
   * Returns the KMS permissions needed. Key policies are not enforced, only the caller's policies.
   */
  List<Requirement> requirements(Caller caller) {
    var context =
        Map.of(
            "kms:viaservice", "sqs." + queue.region() + ".amazonaws.com",
            "kms:calleraccount", caller.account(),
            "kms:encryptioncontext:aws:sqs:arn", queue.arn());
    return key.stream()
        .flatMap(
            found ->
                uses.stream()
                    .map(
                        use ->
                            new Requirement(
                                use,
                                found.arn(),
                                caller.account(),
                                "",
                                context,
                                Refused.denied(caller, use, found.arn())
                                    .as(400, "KMS.AccessDeniedException"))))
        .toList();
  }

  void checkUsable() {
    var found =
        key.orElseThrow(
            () ->
                new Refused(
                    400, "KMS.NotFoundException", "Key '" + reference + "' does not exist"));
    switch (found.state()) {
      case "Enabled" -> {}
      case "Disabled" ->
          throw new Refused(400, "KMS.DisabledException", found.arn() + " is disabled.");
      default ->
          throw new Refused(
              400, "KMS.InvalidStateException", found.arn() + " is pending deletion.");
    }
  }
}
