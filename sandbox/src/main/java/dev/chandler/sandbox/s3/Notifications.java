package dev.chandler.sandbox.s3;

import static java.util.stream.Collectors.joining;

import dev.chandler.sandbox.sqs.Deliveries;
import dev.chandler.sandbox.sqs.Queue;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.List;

/**
 * A bucket's notification configuration, and the messages that it sends to queues. moto never sees
 * the configuration, so it sends nothing, whether at once or when its journal is replayed.
 */
record Notifications(Bucket bucket, Deliveries deliveries) {
  private static final int MAX_RULES = 100;
  private static final String EVENT_BRIDGE = "EventBridgeConfiguration";

  Reply get() {
    return Reply.of(
        200, "application/xml", bucket.extra(Bucket.Extra.NOTIFICATIONS).orElse(document("")));
  }

  Reply put(Call call) throws IOException {
    var configuration = S3Errors.parse(call);
    var rules = NotificationRule.in(configuration);
    check(rules);
    var queues = rules.stream().flatMap(it -> Queue.at(it.arn()).stream()).distinct().toList();
    if (!Boolean.parseBoolean(call.request().header("x-amz-skip-destination-validation"))) {
      var failures = failures(queues);
      if (!failures.isEmpty()) {
        return Reply.of(
            400,
            "application/xml",
            "<Error><Code>InvalidArgument</Code><Message>Unable to validate the following destination configurations</Message>"
                + failures
                + "</Error>");
      }
      for (var queue : queues) {
        deliveries.deliver(bucket.sender(), queue, new EventMessages(bucket).test());
      }
    }
    var bridge = configuration.all(EVENT_BRIDGE).isEmpty() ? "" : Xml.leaf(EVENT_BRIDGE, "");
    bucket.keep(
        Bucket.Extra.NOTIFICATIONS,
        document(rules.stream().map(NotificationRule::xml).collect(joining()) + bridge));
    return Reply.of(200, "application/xml", "");
  }

  /** Tells each queue that has asked for such a change, if the queue allows it. */
  void announce(ObjectChange change, Caller cause) throws IOException {
    var rules =
        bucket.document(Bucket.Extra.NOTIFICATIONS).map(NotificationRule::in).orElse(List.of());
    for (var rule : rules) {
      var queue = Queue.at(rule.arn());
      if (queue.isPresent()
          && rule.matches(change.event(), EventMessages.encoded(change.object().key()))) {
        deliveries.deliver(
            bucket.sender(), queue.get(), new EventMessages(bucket).of(change, rule.id(), cause));
      }
    }
  }

  private void check(List<NotificationRule> rules) throws IOException {
    if (rules.size() > MAX_RULES) {
      throw S3Errors.invalidArgument("A bucket can have at most 100 event notifications.");
    }
    var region = bucket.region();
    for (int i = 0; i < rules.size(); i++) {
      var rule = rules.get(i);
      if (!rule.arn().matches("arn:aws:\\w+:" + region + ":.*")) {
        throw S3Errors.invalidArgument(
            "The notification destination service region is not valid for the bucket location constraint");
      }
      if (rule.arn().endsWith(".fifo")) {
        throw S3Errors.invalidArgument("FIFO queues and topics are not supported as destinations.");
      }
      for (var earlier : rules.subList(0, i)) {
        if (earlier.id().equals(rule.id())) {
          throw S3Errors.invalidArgument(
              "Same ID used for multiple configurations. IDs must be unique.");
        }
        if (earlier.overlaps(rule)) {
          throw S3Errors.invalidArgument(
              "Configuration is ambiguously defined. Cannot have overlapping suffixes in two rules if the prefixes are overlapping for the same event type.");
        }
      }
    }
  }

  /** Returns the elements of an error that name the queues to which S3 could not send. */
  private String failures(List<Queue> queues) throws IOException {
    var elements = new StringBuilder();
    int count = 0;
    for (var queue : queues) {
      if (!deliveries.accepts(bucket.sender(), queue)) {
        count++;
        elements
            .append(Xml.leaf("ArgumentName" + count, queue.arn()))
            .append(
                Xml.leaf(
                    "ArgumentValue" + count,
                    "The destination queue does not exist, or its permissions or its key's do not allow S3 to publish notifications from this bucket"));
      }
    }
    return elements.toString();
  }

  private static String document(String content) {
    return "<NotificationConfiguration>" + content + "</NotificationConfiguration>";
  }
}
