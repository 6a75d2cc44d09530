package dev.chandler.importers.qontract;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Remark;
import java.util.List;
import java.util.Map;

/** An {@code s3-sqs} entry: a bucket, and a queue that gets its events. */
record BucketQueueEntry(Move move) {
  private static final Arguments QUEUE =
      Arguments.of("integer: visibility_timeout_seconds message_retention_seconds");

  void declare() {
    var bucket = new BucketEntry(move).declareBucket();
    var name = move.id() + "-sqs";
    var origin = move.entry().own().get("identifier");
    var queue =
        QueueEntry.declareQueue(move, name, name, origin)
            .copy(move.values(), QUEUE)
            .set("policy", policy(name, bucket.main().instance().arn()));
    var encryption = move.values().get("kms_encryption");
    if (encryption.isTrue()) {
      var label = move.id() + "-kms";
      var key = new KeyEntry(move).declareKey(label, encryption);
      queue.set("kms_master_key_id", key.main().instance().arn());
    }
    new BucketNotifications(move).toQueue(name, origin);
    var object = move.plan("Queue", name, queue);
    move.secret().writer(object, QueueKind.KEYS).writeAsNamed(name, origin, "{{ url }}");

    // A pod has one role, so one Identity replaces both users.
    var user = new OldUser(move);
    user.replace(IdentitySpec.Level.ReadWrite, List.of(bucket, object));
    user.inState(name);
    origin.remark(
        Remark.Kind.TASK, "the same Identity replaces IAM user " + name + ". Delete that user too");
  }

  private String policy(String queue, String bucketArn) {
    var statement =
        Map.of(
            "Effect", "Allow",
            "Principal", "*",
            "Action", "sqs:SendMessage",
            "Resource", "arn:" + move.entry().account().partition() + ":sqs:*:*:" + queue,
            "Condition", Map.of("ArnEquals", Map.of("aws:SourceArn", bucketArn)));
    return Json.write(Map.of("Version", "2012-10-17", "Statement", List.of(statement)));
  }
}
