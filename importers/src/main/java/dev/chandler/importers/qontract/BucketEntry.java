package dev.chandler.importers.qontract;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.bucket.BucketKind;
import java.util.List;
import java.util.Map;

/**
 * An {@code s3} entry, or the bucket of another. The old pipeline reads only the keys that it
 * knows, and passes no others on.
 */
record BucketEntry(Move move) {
  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: acl request_payer
          string: server_side_encryption_configuration.rule.apply_server_side_encryption_by_default.sse_algorithm
          string: server_side_encryption_configuration.rule.apply_server_side_encryption_by_default.kms_master_key_id
          boolean: server_side_encryption_configuration.rule.bucket_key_enabled
          """);

  private static final Arguments CORS_RULE =
      Arguments.of(
          """
          string: allowed_origins[] allowed_methods[] allowed_headers[] expose_headers[]
          integer: max_age_seconds
          """);

  void declare() {
    new OldUser(move).replace(IdentitySpec.Level.ReadWrite, List.of(declareBucket()));
  }

  /** Declares the bucket with its policy and notifications, and plans its Bucket. */
  PlannedObject declareBucket() {
    var values = move.values();
    var versioned = values.get("versioning").flag().orElse(true);
    var bucket =
        move.declareMain("aws_s3_bucket")
            .set("bucket", move.id())
            .set("arn", move.entry().account().bucketArn(move.id()))
            .set("region", move.entry().region(), values.get("region"))
            .set("versioning", List.of(Map.of("enabled", versioned)), values.get("versioning"))
            .copy(values, ARGUMENTS);
    new Lifecycle(values)
        .rules(versioned)
        .ifPresent(it -> bucket.set("lifecycle_rule", it, values.get("lifecycle_rules")));
    CORS_RULE
        .allIn(values.get("cors_rules"))
        .ifPresent(it -> bucket.set("cors_rule", it, values.get("cors_rules")));
    values.get("website").leaveUnmanaged();
    if (values.get("allow_object_tagging").isTrue()) {
      values
          .get("allow_object_tagging")
          .omit("the IAM user keeps this permission, and an Identity has no field for it");
    }
    var policy = values.get("bucket_policy");
    if (policy.isPresent()) {
      move.declare("aws_s3_bucket_policy", move.id(), policy)
          .set("bucket", move.id())
          .policy("policy", policy);
    }
    new BucketNotifications(move).declare();
    logging(values.get("s3_bucket_logging"));
    values.get("replication_configurations").items().forEach(this::replication);
    var object = move.plan("Bucket", move.id(), bucket);
    move.secret()
        .writer(object, BucketKind.KEYS)
        .write(List.of("bucket", "aws_region", "endpoint"));
    return object;
  }

  private void logging(Field logging) {
    if (!logging.members().isEmpty()) {
      var target = logging.get("target_bucket_name");
      move.pin("aws_s3_bucket." + target.requiredText(), target);
      move.declare("aws_s3_bucket_logging", move.id() + "-logging", logging)
          .set("bucket", move.id())
          .text("target_bucket", target)
          .text("target_prefix", logging.get("target_prefix"));
    }
  }

  private void replication(Field rule) {
    var label = move.id() + "_" + rule.get("rule_name").requiredText();
    List.of("aws_iam_role", "aws_iam_policy", "aws_iam_role_policy_attachment")
        .forEach(type -> move.inState(type, label));
    var target = rule.get("destination_bucket_identifier");
    move.pin("aws_s3_bucket." + target.requiredText(), target);
    rule.omit(
        "stays in AWS as it is, with its role, since spec.replication would need a role of Chandler's own");
  }
}
