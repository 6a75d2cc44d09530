package dev.chandler.importers.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.chandler.api.Subscription;
import dev.chandler.aws.Grants;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.Notification;
import dev.chandler.importers.estate.Draft;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A bucket's notifications as subscriptions of Queues. One resource has all the notifications, and
 * the old tool would undo any change to them, so either all move or none does.
 */
record BucketEvents(BucketParts parts) {

  private record Link(Draft queue, Subscription subscription, Statement sending) {}

  void link() {
    for (var notification : parts.satellites("notification")) {
      var links = notification.get("queue").valueStream().map(this::linkOf).toList();
      if (!notification.get("topic").isEmpty()
          || !notification.get("lambda_function").isEmpty()
          || notification.get("eventbridge").asBoolean()) {
        parts.drafts().leave(notification, "only a Queue can subscribe to a Bucket's events");
      } else if (links.stream().anyMatch(Optional::isEmpty)) {
        parts
            .drafts()
            .leave(
                notification,
                "each entry needs a queue that moves too and whose policy allows it, and events that spec.subscriptions has");
      } else {
        parts.bucket().take(notification);
        links.stream().flatMap(Optional::stream).forEach(this::add);
      }
    }
  }

  private void add(Link link) {
    link.queue().add("subscriptions", link.subscription());
    QueueTranslator.policyOf(link.queue(), parts.drafts()).replaceWith(List.of(link.sending()));
  }

  private Optional<Link> linkOf(JsonNode entry) {
    var arn = entry.path("queue_arn").asText();
    var queue = parts.drafts().withArn("Queue", arn).orElse(null);
    var names = Grants.texts(entry.path("events")).collect(toSet());
    var events =
        Stream.of(Subscription.Event.values())
            .filter(it -> names.contains(Notification.nameOf(it)))
            .toList();
    var prefix = decoded(entry.path("filter_prefix").asText(""));
    var suffix = decoded(entry.path("filter_suffix").asText(""));
    if (queue == null
        || !queue.account().equals(parts.bucket().account())
        || events.size() != names.size()
        || prefix.isEmpty()
        || suffix.isEmpty()) {
      return Optional.empty();
    }
    var policy = QueueTranslator.policyOf(queue, parts.drafts());
    var sending =
        policy.forLink("sqs:SendMessage", arn, "s3.amazonaws.com", parts.bucket().main().arn());
    var subscription =
        new Subscription(
            null,
            null,
            null,
            null,
            parts.bucket().name(),
            events,
            Strings.emptyToNull(prefix.get()),
            Strings.emptyToNull(suffix.get()));
    return Optional.of(new Link(queue, subscription, sending)).filter(_ -> policy.allows(sending));
  }

  /** The part of a key that Chandler would encode as this filter. Empty if there is none. */
  private static Optional<String> decoded(String filter) {
    return Optional.of(filter)
        .filter(it -> it.matches("([^%]|%\\p{XDigit}{2})*+"))
        .map(it -> URLDecoder.decode(it, UTF_8))
        .filter(it -> Notification.encoded(it).equals(filter));
  }
}
