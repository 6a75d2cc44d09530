package dev.chandler.sandbox.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Request;

/**
 * A message that is being published.
 *
 * @param input the members of Publish, or of an entry of PublishBatch
 */
record Message(Topic topic, JsonNode input) {
  static final int MAX_BYTES = 262_144;

  /** Returns the text for queues. A structured message may have one for each protocol. */
  String body() {
    if (!isStructured()) {
      return text();
    }
    var texts = Request.objectIn(text());
    return texts.path("sqs").asText(texts.path("default").asText());
  }

  JsonNode attributes() {
    return input.path("MessageAttributes");
  }

  String group() {
    return input.path("MessageGroupId").asText();
  }

  String deduplicationId() {
    return input
        .path("MessageDeduplicationId")
        .asText(Hashing.sha256().hashString(text(), UTF_8).toString());
  }

  int size() {
    int size = Utf8.encodedLength(text());
    for (var attribute : attributes().properties()) {
      var value = attribute.getValue();
      size +=
          Utf8.encodedLength(
              attribute.getKey()
                  + value.path("DataType").asText()
                  + value.path("StringValue").asText());
      size += value.path("BinaryValue").asText().length() * 3 / 4;
    }
    return size;
  }

  /** Throws if SNS would refuse the message. */
  void check() {
    if (text().isEmpty()) {
      throw SnsErrors.invalid("Empty message");
    }
    if (size() > MAX_BYTES) {
      throw SnsErrors.invalid("Message too long");
    }
    if (isStructured() && !Request.objectIn(text()).has("default")) {
      throw SnsErrors.invalid("Message Structure - No default entry in JSON message body");
    }
    attributes().forEachEntry(Message::checkAttribute);
    var named = input.has("MessageDeduplicationId");
    if (!topic.arn().isFifo()) {
      if (named) {
        throw SnsErrors.invalid(
            "MessageDeduplicationId Reason: The request includes MessageDeduplicationId parameter that is not valid for this topic type");
      }
    } else if (group().isEmpty()) {
      throw SnsErrors.invalid("The MessageGroupId parameter is required for FIFO topics");
    } else if (!named && !topic.attribute("ContentBasedDeduplication").equals("true")) {
      throw SnsErrors.invalid(
          "The topic should either have ContentBasedDeduplication enabled or MessageDeduplicationId provided explicitly");
    }
  }

  private static void checkAttribute(String name, JsonNode value) {
    var text = value.path("StringValue").asText();
    var valid =
        switch (value.path("DataType").asText().replaceFirst("\\..*", "")) {
          case "String" -> !text.isEmpty();
          case "Number" -> text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
          case "Binary" -> !value.path("BinaryValue").asText().isEmpty();
          default -> false;
        };
    if (!valid) {
      throw new Refused(
          400,
          "ParameterValueInvalid",
          "The message attribute '" + name + "' has an invalid type or value.");
    }
  }

  private String text() {
    return input.path("Message").asText();
  }

  private boolean isStructured() {
    return input.path("MessageStructure").asText().equals("json");
  }
}
