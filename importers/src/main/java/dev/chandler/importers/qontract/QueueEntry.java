package dev.chandler.importers.qontract;

import com.google.common.collect.Maps;
import dev.chandler.api.CloudSpec;
import dev.chandler.aws.queue.QueueKind;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** An {@code sqs} entry as an Identity, and Queues that each write their key of one Secret. */
final class QueueEntry {
  private static final String KEEPS_REDRIVE =
      "the queue keeps its redrive policy, and Chandler does not manage it";

  private final Move move;
  private final Entry entry;
  private final OldSecret secret;
  private final Set<String> keys =
      new HashSet<>(Set.of("aws_region", "aws_access_key_id", "aws_secret_access_key"));

  QueueEntry(Move move) {
    this.move = move;
    entry = move.entry();
    secret = new OldSecret(entry);
  }

  /** The names of an entry's queues, without {@code .fifo}. */
  static List<String> queuesOf(Entry entry) {
    return entry.values().get("specs").items().stream()
        .flatMap(spec -> spec.get("queues").items().stream())
        .flatMap(queue -> queue.get("value").text().stream())
        .toList();
  }

  void translate(Tree tree, Inventory inventory) {
    var specs = entry.values().get("specs");
    for (var spec : specs.items()) {
      for (var item : spec.get("queues").items()) {
        // Each queue reads the file again, since only unread fields become overrides.
        queue(item, tree.resource(spec.get("defaults")), inventory);
      }
    }
    if (move.drafts().isEmpty()) {
      specs.fail("lists no queues");
    }
    secret.adopt();
    move.addIdentity("queue", entry.region());
    int count = specs.items().size();
    IntStream.range(0, count)
        .forEach(i -> move.policyInState(entry.identifier() + (count == 1 ? "" : "-" + i)));
  }

  private void queue(Field item, Field values, Inventory inventory) {
    var name = item.get("value").requiredText();
    move.inState("aws_sqs_queue", name);
    var fifo = values.get("fifo_queue").isTrue();
    var queue =
        move.adopt("Queue", name, name + (fifo ? ".fifo" : ""), item.get("value"), entry.region());
    queue.set("fifo", fifo);
    queue.flag("contentBasedDeduplication", values.get("content_based_deduplication"), false);
    queue.number("visibilityTimeoutSeconds", values.get("visibility_timeout_seconds"), 30);
    queue.number("retentionSeconds", values.get("message_retention_seconds"), 345_600);
    // For queues, unlike other resources, the defaults file's tags replace the entry's tags.
    if (values.get("tags").isPresent()) {
      queue.set(
          "tags",
          Maps.transformValues(values.get("tags").members(), it -> it.text().orElse("")),
          values.get("tags"));
    }
    deadLetters(queue, values, inventory);
    encryption(queue, values);
    List.of("sqs_policy", "policy")
        .forEach(key -> values.get(key).leaveUnmanaged("the Queue's spec.statements"));
    queue.override(values, QueueKind.OVERRIDES);
    values.listUnread();
    secret.offer(queue, QueueKind.KEYS, outputs(item.get("key")));
  }

  private void deadLetters(ManifestBuilder queue, Field values, Inventory inventory) {
    values.get("redrive_policy").omit(KEEPS_REDRIVE);
    var field = values.get("dl_queue");
    var name = field.text().orElse(null);
    if (name == null) {
      return;
    }
    var owner =
        inventory.beside(entry).stream()
            .filter(
                it ->
                    it.provider().equals("sqs")
                        && it.account().equals(entry.account())
                        && queuesOf(it).contains(name))
            .findFirst();
    if (owner.isEmpty()) {
      field.omit("no sqs entry of this namespace has that queue; " + KEEPS_REDRIVE);
      values.get("max_receive_count").omit(KEEPS_REDRIVE);
      return;
    }
    move.needs().add(new Move.Link(owner.get(), field));
    queue.set("deadLetter.queue", move.names().of("Queue", owner.get(), name), field);
    queue.number("deadLetter.maxReceiveCount", values.get("max_receive_count"), 10);
  }

  private static void encryption(ManifestBuilder queue, Field values) {
    var key = values.get("kms_master_key_id");
    values.get("sqs_managed_sse_enabled").ignore();
    if (key.text().orElse("").matches(CloudSpec.KMS_KEY)) {
      queue.text("kmsKeyArn", key);
    } else {
      key.leaveUnmanaged();
    }
  }

  /**
   * Maps the Secret's keys to a queue's outputs. The old pipeline mangles some keys and apps read
   * the mangled spelling, so it is kept beside the key as written.
   */
  private Map<String, String> outputs(Field field) {
    var key = field.requiredText();
    if (!keys.add(key)) {
      field.fail("the Secret already has a key " + key);
    }
    var outputs = new LinkedHashMap<String, String>();
    outputs.put("aws_region", "aws_region");
    outputs.put(key, "url");
    if (key.contains("__") || key.contains("qrtf")) {
      field.remark(
          Remark.Kind.CHANGE,
          "the old pipeline cut or dropped this key; the Secret gains it as it is written");
    } else if (key.startsWith("db") && key.contains("db_")) {
      outputs.put(key.replace("db_", "db."), "url");
      field.remark(
          Remark.Kind.CHANGE,
          "the old pipeline wrote this key as "
              + key.replace("db_", "db.")
              + "; the Secret gets both spellings");
    }
    return outputs;
  }
}
