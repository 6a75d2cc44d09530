package dev.chandler.sandbox.sns;

import static dev.chandler.sandbox.sns.Subscription.FILTER;
import static dev.chandler.sandbox.sns.Subscription.RAW;
import static dev.chandler.sandbox.sns.Subscription.REDRIVE;
import static dev.chandler.sandbox.sns.Subscription.SCOPE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.sqs.Queue;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Request;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Creates, changes and removes subscriptions. The caller holds a lock around each change. */
final class Subscriptions {
  private final Store<Subscription> store;

  Subscriptions(Path folder) {
    store = new Store<>(folder.resolve("sns/subscriptions"), Subscription.class);
  }

  Optional<Subscription> find(String arn) {
    return store.find(TopicArn.parse(arn).scope(), arn);
  }

  Subscription require(String arn) {
    return find(arn).orElseThrow(() -> SnsErrors.notFound("Subscription"));
  }

  List<Subscription> to(TopicArn topic) {
    return store.list(topic.scope()).stream().filter(it -> it.topic().equals(topic)).toList();
  }

  List<Subscription> ownedIn(Scope scope) {
    return store.everywhere().stream()
        .map(Store.Entry::value)
        .filter(it -> new Scope(it.owner(), it.topic().scope().region()).equals(scope))
        .toList();
  }

  /** Makes a subscription, or returns the one that the endpoint has if it is what was asked for. */
  Subscription subscribe(Caller caller, TopicArn topic, JsonNode input) {
    var protocol = input.path("Protocol").asText();
    var endpoint = input.path("Endpoint").asText();
    var pending = needsConfirmation(caller, topic, protocol, endpoint);
    var existing =
        to(topic).stream()
            .filter(it -> it.protocol().equals(protocol) && it.endpoint().equals(endpoint))
            .findFirst();
    var arn = existing.map(Subscription::arn).orElse(topic.text() + ":" + UUID.randomUUID());
    var defaults = Map.of(RAW, "false", SCOPE, "MessageAttributes");
    var wanted =
        changed(
            new Subscription(arn, caller.principal(), protocol, endpoint, pending, defaults),
            input.path("Attributes"));
    if (existing.isEmpty() || (existing.get().pending() && !pending)) {
      save(wanted);
      return wanted;
    }
    for (var given : input.path("Attributes").properties()) {
      if (!isSame(wanted.attribute(given.getKey()), existing.get().attribute(given.getKey()))) {
        throw SnsErrors.invalid(
            "Attributes Reason: Subscription already exists with different attributes");
      }
    }
    return existing.get();
  }

  void set(String arn, String name, String value) {
    save(changed(require(arn), Trees.object().put(name, value)));
  }

  void unsubscribe(String arn) {
    if (find(arn).filter(Subscription::pending).isPresent()) {
      throw SnsErrors.invalid(
          "SubscriptionArn Reason: Cannot unsubscribe a subscription that is pending confirmation");
    }
    store.remove(TopicArn.parse(arn).scope(), arn);
  }

  void forget(TopicArn topic) {
    to(topic).forEach(it -> store.remove(topic.scope(), it.arn()));
  }

  private void save(Subscription subscription) {
    store.put(subscription.topic().scope(), subscription.arn(), subscription);
  }

  /** Checks the endpoint. A queue need not exist, and need not allow the topic. */
  private static boolean needsConfirmation(
      Caller caller, TopicArn topic, String protocol, String endpoint) {
    if (protocol.equals("sqs")) {
      var queue = Queue.at(endpoint).orElseThrow(() -> SnsErrors.invalid("SQS endpoint ARN"));
      if (queue.isFifo() && !topic.isFifo()) {
        throw SnsErrors.invalid(
            "Endpoint Reason: FIFO SQS Queues can not be subscribed to standard SNS topics");
      }
      return !queue.account().equals(caller.account());
    }
    if (protocol.startsWith("http")) {
      throw SnsErrors.invalid("Protocol Reason: The sandbox delivers to no HTTP endpoint");
    }
    if (topic.isFifo() || !protocol.matches("email(-json)?|sms|lambda|firehose|application")) {
      throw SnsErrors.invalid("Invalid protocol type: " + protocol);
    }
    return protocol.startsWith("email");
  }

  private static Subscription changed(Subscription subscription, JsonNode changes) {
    var attributes = new TreeMap<>(subscription.attributes());
    for (var change : changes.properties()) {
      var name = change.getKey();
      var value = change.getValue().asText();
      if (!isValid(name, value)) {
        throw SnsErrors.invalid(name + ": Invalid value [" + value + "]");
      }
      if (isBlank(value)) {
        attributes.remove(name);
      } else {
        attributes.put(name, value);
      }
    }
    var result = subscription.with(attributes);
    result.filter().check();
    return result;
  }

  private static boolean isValid(String name, String value) {
    var document = Request.objectIn(value);
    return switch (name) {
      case RAW -> value.matches("true|false");
      case SCOPE -> value.matches("MessageAttributes|MessageBody");
      case FILTER, "DeliveryPolicy", "ReplayPolicy" -> isBlank(value) || !document.isEmpty();
      case REDRIVE ->
          value.isEmpty() || Queue.at(document.path("deadLetterTargetArn").asText()).isPresent();
      case "SubscriptionRoleArn" -> true;
      default -> throw SnsErrors.invalid("AttributeName");
    };
  }

  /** Returns whether a value removes its attribute. */
  private static boolean isBlank(String value) {
    return value.matches("|\\s*\\{\\s*}\\s*");
  }

  private static boolean isSame(String one, String other) {
    var document = Request.objectIn(one);
    return one.equals(other) || (!document.isEmpty() && document.equals(Request.objectIn(other)));
  }
}
