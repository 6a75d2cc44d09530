package dev.chandler.sandbox.sns;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.kms.KeyUse;
import dev.chandler.sandbox.sqs.Deliveries;
import dev.chandler.sandbox.sqs.Queue;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.ServiceContext;
import dev.chandler.sandbox.wire.ServicePrincipal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** Publishes messages, and delivers each to its queues before it returns. */
final class Publisher {
  private static final Duration DEDUPLICATED = Duration.ofMinutes(5);
  private static final int MAX_ENTRIES = 10;
  private static final int MAX_RAW_ATTRIBUTES = 10;

  /** What makes two messages the same. The group is empty unless the topic tells groups apart. */
  private record Identity(TopicArn topic, String group, String id) {}

  private final ServiceContext surroundings;
  private final Subscriptions subscriptions;
  private final Deliveries deliveries;
  private final Map<Identity, Notification> recent = new HashMap<>();
  private long sequence;

  Publisher(ServiceContext surroundings, Subscriptions subscriptions, Deliveries deliveries) {
    this.surroundings = surroundings;
    this.subscriptions = subscriptions;
    this.deliveries = deliveries;
    // Starting from the time keeps the numbers rising across a restart.
    sequence = surroundings.clock().millis() * 1000;
  }

  ObjectNode publish(Caller caller, Topic topic, JsonNode input) throws IOException {
    var message = new Message(topic, input);
    message.check();
    checkKey(caller, topic);
    return accept(message).receipt();
  }

  ObjectNode publishBatch(Caller caller, Topic topic, JsonNode entries) throws IOException {
    var messages = entries.valueStream().map(it -> new Message(topic, it)).toList();
    if (messages.isEmpty()) {
      throw new Refused(400, "EmptyBatchRequest", "The batch has no entries.");
    }
    if (messages.size() > MAX_ENTRIES) {
      throw new Refused(400, "TooManyEntriesInBatchRequest", "The batch has over 10 entries.");
    }
    if (entries.valueStream().map(it -> it.path("Id")).distinct().count() < messages.size()) {
      throw new Refused(400, "BatchEntryIdsNotDistinct", "Two entries have the same Id.");
    }
    if (messages.stream().mapToInt(Message::size).sum() > Message.MAX_BYTES) {
      throw new Refused(400, "BatchRequestTooLong", "The messages together are too long.");
    }
    messages.forEach(Message::check);
    checkKey(caller, topic);
    var result = Trees.object();
    result.putArray("Failed");
    for (var message : messages) {
      result
          .withArrayProperty("Successful")
          .add(accept(message).receipt().put("Id", message.input().path("Id").asText()));
    }
    return result;
  }

  /** Forgets a deleted topic's messages, so that a new topic of its name takes them again. */
  synchronized void forget(TopicArn topic) {
    recent.keySet().removeIf(it -> it.topic().equals(topic));
  }

  private void checkKey(Caller caller, Topic topic) throws IOException {
    var key = topic.attribute("KmsMasterKeyId");
    if (!key.isEmpty()) {
      var context = Map.of("aws:sns:topicArn", topic.arn().text());
      new KeyUse(surroundings, topic.arn().scope(), "sns", context)
          .require(caller, key, KeyUse.GENERATE, KeyUse.DECRYPT);
    }
  }

  /** Takes one message at a time, so that every queue gets them in the order of their numbers. */
  private synchronized Notification accept(Message message) throws IOException {
    var topic = message.topic();
    var now = surroundings.clock().instant();
    var notification = new Notification(message, UUID.randomUUID().toString(), ++sequence, now);
    if (topic.arn().isFifo()) {
      recent.values().removeIf(it -> it.time().plus(DEDUPLICATED).isBefore(now));
      var byGroup = topic.attribute("FifoThroughputScope").equals("MessageGroup");
      var identity =
          new Identity(topic.arn(), byGroup ? message.group() : "", message.deduplicationId());
      var first = recent.putIfAbsent(identity, notification);
      if (first != null) {
        return first;
      }
    }
    for (var subscription : subscriptions.to(topic.arn())) {
      if (subscription.protocol().equals("sqs")
          && !subscription.pending()
          && subscription.filter().matches(message)
          && !deliver(notification, subscription, subscription.endpoint())) {
        var redrive = Request.objectIn(subscription.attribute(Subscription.REDRIVE));
        deliver(notification, subscription, redrive.path("deadLetterTargetArn").asText());
      }
    }
    return notification;
  }

  private boolean deliver(Notification notification, Subscription subscription, String queueArn)
      throws IOException {
    var queue = Queue.at(queueArn);
    if (queue.isEmpty()) {
      return false;
    }
    var topic = subscription.topic();
    var sender = new ServicePrincipal("sns.amazonaws.com", topic.text(), topic.account());
    var sent = notification.toQueue(subscription, queue.get());
    return sent.path("MessageAttributes").size() <= MAX_RAW_ATTRIBUTES
        && deliveries.deliver(sender, queue.get(), sent);
  }
}
