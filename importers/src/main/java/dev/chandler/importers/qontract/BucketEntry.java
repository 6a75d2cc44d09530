package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.CloudSpec;
import dev.chandler.aws.bucket.BucketKind;
import java.util.List;

/** An {@code s3} entry as a Bucket and an Identity. */
final class BucketEntry {

  private final Move move;
  private final Entry entry;
  private final Field values;
  private final ManifestBuilder bucket;

  BucketEntry(Move move) {
    this.move = move;
    entry = move.entry();
    values = entry.values();
    bucket =
        move.adopt(
            "Bucket",
            entry.identifier(),
            entry.identifier(),
            entry.own().get("identifier"),
            entry.region());
  }

  /**
   * Translates the entry. The old pipeline reads only the S3 keys that it knows, so other keys are
   * not passed on as overrides.
   */
  void translate(Inventory inventory) {
    move.inState("aws_s3_bucket", entry.identifier());
    var versioned = values.get("versioning").flag().orElse(true);
    bucket.set("versioning", versioned);
    encryption();
    var lifecycle = Lifecycle.rules(entry, versioned);
    if (!lifecycle.isEmpty()) {
      bucket.set("lifecycle", lifecycle, values.get("lifecycle_rules"));
    }
    var cors = values.get("cors_rules").items().stream().map(BucketEntry::corsRule).toList();
    if (!cors.isEmpty()) {
      bucket.set("cors", cors, values.get("cors_rules"));
    }
    bucket.text("overrides.request_payer", values.get("request_payer"));
    access();
    notifications();
    otherBuckets(inventory);

    var secret = new OldSecret(entry);
    secret.offer(bucket, BucketKind.KEYS, List.of("bucket", "aws_region", "endpoint"));
    secret.adopt();
    move.addIdentity("bucket", bucket.get("region"));
    move.policyInState(entry.identifier());
  }

  private void encryption() {
    var rule = values.get("server_side_encryption_configuration", "rule");
    var byDefault = rule.get("apply_server_side_encryption_by_default");
    var algorithm = byDefault.get("sse_algorithm").text().orElse("AES256");
    var key = byDefault.get("kms_master_key_id");
    if (algorithm.equals("aws:kms") && key.text().orElse("").matches(CloudSpec.KMS_KEY)) {
      bucket.text("kmsKeyArn", key);
      rule.get("bucket_key_enabled").ignore();
    } else if (!algorithm.equals("AES256")) {
      key.leaveUnmanaged();
    }
  }

  private static ObjectNode corsRule(Field rule) {
    var result = JsonNodeFactory.instance.objectNode();
    for (var name : List.of("origins", "methods", "headers")) {
      rule.get("allowed_" + name).texts().forEach(it -> result.withArrayProperty(name).add(it));
    }
    rule.get("expose_headers")
        .texts()
        .forEach(it -> result.withArrayProperty("exposeHeaders").add(it));
    rule.get("max_age_seconds").number().ifPresent(it -> result.put("maxAgeSeconds", it));
    return result;
  }

  private void access() {
    if (!values.get("acl").text().orElse("private").equals("private")) {
      values.get("acl").leaveUnmanaged();
    }
    values.get("website").leaveUnmanaged();
    if (values.get("bucket_policy").isPresent()) {
      move.inState("aws_s3_bucket_policy", entry.identifier());
      values.get("bucket_policy").leaveUnmanaged("the Bucket's spec.statements");
    }
    if (values.get("allow_object_tagging").isTrue()) {
      values
          .get("allow_object_tagging")
          .omit("the IAM user keeps this permission, and an Identity has no field for it");
    }
  }

  private void notifications() {
    values
        .get("sqs_identifier")
        .text()
        .ifPresent(it -> move.inState("aws_s3_bucket_notification", it));
    if (!values.get("event_notifications").items().isEmpty()) {
      move.inState("aws_s3_bucket_notification", entry.identifier() + "-event-notifications");
    }
    List.of("sqs_identifier", "s3_events", "event_notifications")
        .forEach(key -> values.get(key).leaveUnmanaged("a Queue's spec.subscriptions"));
  }

  private void otherBuckets(Inventory inventory) {
    var logging = values.get("s3_bucket_logging");
    if (!logging.members().isEmpty()) {
      move.inState("aws_s3_bucket_logging", entry.identifier() + "-logging");
      pin(logging.get("target_bucket_name"), inventory);
      logging.leaveUnmanaged("the Bucket's spec.accessLogs");
    }
    for (var rule : values.get("replication_configurations").items()) {
      var label = entry.identifier() + "_" + rule.get("rule_name").requiredText();
      List.of("aws_iam_role", "aws_iam_policy", "aws_iam_role_policy_attachment")
          .forEach(type -> move.inState(type, label));
      pin(rule.get("destination_bucket_identifier"), inventory);
      rule.leaveUnmanaged("the Bucket's spec.replication");
    }
  }

  private void pin(Field target, Inventory inventory) {
    inventory
        .find(entry.account(), "s3", target.requiredText())
        .ifPresent(it -> move.pins().add(new Move.Link(it, target)));
  }
}
