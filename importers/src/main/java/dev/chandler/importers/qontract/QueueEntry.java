package dev.chandler.importers.qontract;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** An {@code sqs} entry, whose Queues each write their key of one Secret. */
record QueueEntry(Move move) {
  private static final Arguments OVERRIDES = Arguments.of(QueueKind.OVERRIDES);

  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          integer: visibility_timeout_seconds message_retention_seconds
          boolean: fifo_queue content_based_deduplication sqs_managed_sse_enabled
          map: tags
          """);

  void declare() {
    var specs = move.values().get("specs");
    var queues = new ArrayList<PlannedObject>();
    for (var spec : specs.items()) {
      var values = move.inventory().file(spec.get("defaults"));
      move.pinReferencesIn(values);
      spec.get("queues").items().forEach(it -> queues.add(queue(it, values)));
      values.listUnread();
    }
    if (queues.isEmpty()) {
      specs.fail("lists no queues");
    }
    var user = new OldUser(move);
    user.grant(user.replacement(), IdentitySpec.Level.ReadWrite, queues);
    int count = specs.items().size();
    IntStream.range(0, count)
        .forEach(i -> user.policyInState(move.id() + (count == 1 ? "" : "-" + i)));
  }

  /** Declares a queue with the settings that Terraform gives it by default. */
  static Declared declareQueue(Move move, String label, String name, Field origin) {
    return move.declare("aws_sqs_queue", label, origin)
        .set("name", name)
        .set("arn", move.arn("sqs", name))
        .set("fifo_queue", false)
        .set("content_based_deduplication", false)
        .set("visibility_timeout_seconds", 30)
        .set("message_retention_seconds", 345_600);
  }

  private PlannedObject queue(Field item, Field values) {
    var label = item.get("value").requiredText();
    var ending = values.get("fifo_queue").isTrue() ? ".fifo" : "";
    // For queues, unlike most resources, the defaults file's tags replace the entry's.
    var queue =
        declareQueue(move, label, label + ending, item.get("value"))
            .set("tags", move.entry().tags(), move.entry().own().get("tags"))
            .copy(values, ARGUMENTS)
            .copy(values, OVERRIDES)
            .policy("policy", values.get("sqs_policy").or(values.get("policy")));
    new KeyEntry(move).refer(queue, "kms_master_key_id", values.get("kms_master_key_id"));
    var dead = values.get("dl_queue");
    dead.text()
        .ifPresentOrElse(
            it -> queue.set("redrive_policy", redrive(it + ending, values), dead),
            () -> queue.policy("redrive_policy", values.get("redrive_policy")));
    var object = move.plan("Queue", label, queue);
    var key = item.get("key");
    move.secret()
        .writer(object, QueueKind.KEYS)
        .write(List.of("aws_region"))
        .writeAsNamed(key.requiredText(), key, "{{ url }}");
    return object;
  }

  private String redrive(String queue, Field values) {
    return Json.write(
        Map.of(
            "deadLetterTargetArn", move.arn("sqs", queue),
            "maxReceiveCount", values.get("max_receive_count").number().orElse(10)));
  }
}
