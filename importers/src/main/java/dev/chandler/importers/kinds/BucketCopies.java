package dev.chandler.importers.kinds;

import dev.chandler.api.BucketSpec;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import java.util.List;
import java.util.Optional;

/** What S3 writes to other buckets for a bucket: its access logs, and its replicas. */
record BucketCopies(BucketParts parts) {

  private Optional<Draft> bucketAt(String arn) {
    return parts.drafts().withArn("Bucket", arn);
  }

  void linkLogs() {
    var part = parts.part("logging", "", "/logging/0");
    if (part.value().isEmpty()) {
      return;
    }
    var source = parts.bucket();
    var arn =
        "arn:" + source.main().partition() + ":s3:::" + part.value().path("target_bucket").asText();
    var prefix = part.value().path("target_prefix").asText("");
    var target = bucketAt(arn).filter(it -> !logsTo(it, source)).orElse(null);
    if (target == null) {
      parts.leave(part, "its logging", "the logs do not go to another bucket that moves with it");
      return;
    }
    var policy = new BucketParts(target, parts.drafts()).policy();
    var writing =
        policy.forLink(
            "s3:PutObject",
            arn + "/" + prefix + "*",
            "logging.s3.amazonaws.com",
            source.main().arn());
    if (!prefix.matches("[ -~&&[^*?$]]{1,512}")
        || !part.value().path("target_grant").isEmpty()
        || !part.value().at("/target_object_key_format/0/partitioned_prefix").isEmpty()) {
      parts.leave(
          part, "its logging", "spec.accessLogs needs a plain prefix, and no grant or format");
    } else if (!policy.allows(writing) || !new KeyField(target).arns(parts.drafts()).isEmpty()) {
      parts.leave(part, "its logging", "the target's policy or key would have to change for it");
    } else {
      source.take(part.holder());
      source.set(
          "accessLogs",
          new BucketSpec.AccessLogs(
              target.name(), prefix.equals(parts.name() + "/") ? null : prefix));
      policy.replaceWith(List.of(writing));
    }
  }

  /** Whether a bucket is, or logs to, another. Objects cannot refer to each other in a circle. */
  private boolean logsTo(Draft from, Draft to) {
    return from.equals(to)
        || parts
            .drafts()
            .named("Bucket", from.spec().at("/accessLogs/bucket").asText())
            .filter(it -> logsTo(it, to))
            .isPresent();
  }

  /** Takes the role that Chandler made for the bucket's replication, so that no Identity does. */
  void takeOwnRole() {
    for (var replication : parts.satellites("replication_configuration")) {
      for (var role : ownRole(replication)) {
        parts.bucket().take(role);
        parts
            .drafts()
            .estate()
            .where("aws_iam_role_policy", "role", role.text("name"))
            .forEach(parts.bucket()::take);
      }
    }
  }

  private List<Instance> ownRole(Instance replication) {
    var owner = Drafts.ownerOf(parts.bucket().main());
    return parts.drafts().estate().where("aws_iam_role", "arn", replication.text("role")).stream()
        .filter(it -> owner.isPresent() && Drafts.ownerOf(it).equals(owner))
        .toList();
  }

  /** Only replication that Chandler has set up can be stated, since it needs Chandler's role. */
  void linkReplication() {
    var part = parts.part("replication_configuration", "/rule", "/replication_configuration");
    var rule = part.value().path(0);
    var target = bucketAt(rule.at("/destination/0/bucket").asText());
    if (target.isPresent() && !ownRole(part.holder()).isEmpty()) {
      var bucket = parts.bucket();
      bucket.take(part.holder());
      bucket.set("replication.bucket", target.get().name());
      bucket.set("replication.prefix", rule.at("/filter/0/prefix"));
      bucket.set("replication.storageClass", rule.at("/destination/0/storage_class"));
      if (rule.at("/delete_marker_replication/0/status").asText().equals("Enabled")) {
        bucket.set("replication.deleteMarkers", true);
      }
    } else if (!part.value().isEmpty()) {
      parts.leave(part, "its replication", "spec.replication would need a role of Chandler's own");
    }
  }
}
