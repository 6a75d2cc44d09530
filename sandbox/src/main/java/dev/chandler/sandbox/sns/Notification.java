package dev.chandler.sandbox.sns;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.sqs.Queue;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;

/** A message that a topic has accepted, in the forms in which it leaves SNS. */
record Notification(Message message, String id, long sequence, Instant time) {
  private static final DateTimeFormatter MILLISECONDS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  /** The host in an envelope's links. An app that follows one must not reach AWS. */
  private static final String HOST = "https://sns.sandbox.invalid";

  /** Returns what the publisher is told. */
  ObjectNode receipt() {
    var receipt = Trees.object().put("MessageId", id);
    return message.topic().arn().isFifo()
        ? receipt.put("SequenceNumber", "1%019d".formatted(sequence))
        : receipt;
  }

  /** Returns the members of the SendMessage that delivers it. */
  ObjectNode toQueue(Subscription subscription, Queue queue) {
    var sent = Trees.object();
    if (subscription.attribute(Subscription.RAW).equals("true")) {
      sent.put("MessageBody", message.body());
      if (!message.attributes().isEmpty()) {
        sent.set("MessageAttributes", message.attributes());
      }
    } else {
      sent.put("MessageBody", envelope(subscription).toString());
    }
    if (!message.group().isEmpty()) {
      sent.put("MessageGroupId", message.group());
    }
    return queue.isFifo() ? sent.put("MessageDeduplicationId", message.deduplicationId()) : sent;
  }

  private ObjectNode envelope(Subscription subscription) {
    var topic = message.topic();
    ObjectNode envelope = Trees.object().put("Type", "Notification").setAll(receipt());
    envelope.put("TopicArn", topic.arn().text());
    if (message.input().has("Subject")) {
      envelope.set("Subject", message.input().get("Subject"));
    }
    envelope.put("Message", message.body()).put("Timestamp", MILLISECONDS.format(time));
    if (!topic.arn().isFifo()) {
      envelope
          .put("SignatureVersion", topic.attributes().getOrDefault("SignatureVersion", "1"))
          .put("Signature", "dW5zaWduZWQ=")
          .put("SigningCertURL", HOST + "/unsigned.pem");
    }
    envelope.put(
        "UnsubscribeURL", HOST + "/?Action=Unsubscribe&SubscriptionArn=" + subscription.arn());
    message
        .attributes()
        .forEachEntry(
            (name, value) ->
                envelope
                    .withObjectProperty("MessageAttributes")
                    .putObject(name)
                    .put("Type", value.path("DataType").asText())
                    .put(
                        "Value",
                        value.path("StringValue").asText(value.path("BinaryValue").asText())));
    return envelope;
  }
}
