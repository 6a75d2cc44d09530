package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;

/** A bucket's replication configuration, kept as it was sent, since moto drops most of it. */
record Replication(Bucket bucket) {
  private static final int MAX_RULES = 1000;

  /** Returns the role that a PutBucketReplication passes to S3. */
  static String roleIn(Call call) {
    var role = S3Errors.parse(call).text("Role");
    if (!role.matches("arn:aws:iam::\\d{12}:role/.+")) {
      throw S3Errors.invalidArgument("Invalid ARN specified for the replication role");
    }
    return role;
  }

  Optional<Xml> find() throws IOException {
    return bucket.document(Bucket.Extra.REPLICATION);
  }

  Reply get() {
    return bucket
        .extra(Bucket.Extra.REPLICATION)
        .filter(it -> !it.isEmpty())
        .map(it -> Reply.of(200, "application/xml", it))
        .orElseThrow(
            () ->
                new Refused(
                    404,
                    "ReplicationConfigurationNotFoundError",
                    "The replication configuration was not found"));
  }

  /** Sets the rules. As on AWS, the role is not tried until there is something to replicate. */
  Reply put(Call call) throws IOException {
    var rules = ReplicationRule.in(S3Errors.parse(call));
    if (rules.isEmpty() || rules.size() > MAX_RULES) {
      throw S3Errors.malformed();
    }
    if (!bucket.isVersioned()) {
      throw S3Errors.invalidRequest(
          "Versioning must be 'Enabled' on the bucket to apply a replication configuration");
    }
    var ids = new HashSet<String>();
    var priorities = new HashSet<Integer>();
    for (var rule : rules) {
      rule.check();
      if (!rule.id().isEmpty() && !ids.add(rule.id())) {
        throw S3Errors.invalidArgument("Rule Id must be unique");
      }
      if (rule.hasFilter() && !priorities.add(rule.priority())) {
        throw S3Errors.invalidRequest("Found duplicate priority " + rule.priority() + ".");
      }
      checkDestination(bucket.other(rule.destination()));
    }
    bucket.keep(Bucket.Extra.REPLICATION, call.request().text());
    return Reply.of(200, "application/xml", "");
  }

  Reply delete() {
    bucket.keep(Bucket.Extra.REPLICATION, "");
    return Reply.of(204, "application/xml", "");
  }

  /** Throws unless a bucket, as it is now, can hold this one's replicas. */
  void checkDestination(Bucket destination) throws IOException {
    if (destination.name().equals(bucket.name())) {
      throw S3Errors.invalidRequest("Destination bucket cannot be the same as the source bucket.");
    }
    if (!destination.exists()) {
      throw S3Errors.invalidRequest("Destination bucket must exist.");
    }
    if (!destination.isVersioned()) {
      throw S3Errors.invalidRequest("Destination bucket must have versioning enabled.");
    }
    if (new ObjectLock(bucket).isEnabled() && !new ObjectLock(destination).isEnabled()) {
      throw S3Errors.invalidRequest(
          "Destination bucket must have Object Lock enabled, as the source bucket has.");
    }
  }
}
