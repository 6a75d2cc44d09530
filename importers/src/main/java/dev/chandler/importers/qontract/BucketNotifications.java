package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The notifications of an entry's bucket. The pipeline has two ways to write them. */
record BucketNotifications(Move move) {
  private static final String TYPE = "aws_s3_bucket_notification";

  void declare() {
    var queue = move.values().get("sqs_identifier");
    queue.text().filter(it -> !it.isEmpty()).ifPresent(it -> toQueue(it, queue));
    var listed = move.values().get("event_notifications");
    if (listed.items().isEmpty()) {
      return;
    }
    var notification =
        move.declare(TYPE, move.id() + "-event-notifications", listed).set("bucket", move.id());
    var byKind = new TreeMap<String, List<ObjectNode>>();
    for (var item : listed.items()) {
      var isTopic = item.get("destination_type").requiredText().equals("sns");
      var name = item.get("destination").requiredText();
      var arn = name.startsWith("arn:") ? name : move.arn(isTopic ? "sns" : "sqs", name);
      var kind = isTopic ? "topic" : "queue";
      byKind
          .computeIfAbsent(kind, _ -> new ArrayList<>())
          .add(block(item.get("event_type").texts(), item).put(kind + "_arn", arn));
    }
    byKind.forEach(notification::set);
  }

  /** Declares the notification of one queue, with the events and the filter of the entry. */
  void toQueue(String queue, Field origin) {
    var events = move.values().get("s3_events");
    var block =
        block(events.isPresent() ? events.texts() : List.of("s3:ObjectCreated:*"), move.values());
    move.declare(TYPE, queue, origin)
        .set("bucket", move.id())
        .set("queue", List.of(block.put("queue_arn", move.arn("sqs", queue))));
  }

  private static ObjectNode block(List<String> events, Field filter) {
    var block = JsonNodeFactory.instance.objectNode();
    events.forEach(block.putArray("events")::add);
    List.of("filter_prefix", "filter_suffix")
        .forEach(key -> filter.get(key).text().ifPresent(it -> block.put(key, it)));
    return block;
  }
}
