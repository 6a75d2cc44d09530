package dev.chandler.sandbox.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.chandler.sandbox.kms.KeyUse;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replicates a bucket's new objects and delete markers, as the role that its configuration names.
 * The uploader is not told of a failure, so the reason goes only to the gateway's log.
 */
record Replicator(Bucket source, Caller role, List<ReplicationRule> rules) {
  private static final Logger LOG = LoggerFactory.getLogger(Replicator.class);
  private static final List<String> INHERITED =
      List.of(
          "x-amz-storage-class",
          "x-amz-object-lock-mode",
          "x-amz-object-lock-retain-until-date",
          "x-amz-object-lock-legal-hold");

  /** Returns the bucket's replicator, if it has a configuration. */
  static Optional<Replicator> of(Bucket source) throws IOException {
    return new Replication(source)
        .find()
        .map(
            it ->
                new Replicator(
                    source, new Caller(it.text("Role"), "s3-replication"), ReplicationRule.in(it)));
  }

  /** Replicates a change under each destination's highest rule, and returns the changes it made. */
  List<ObjectChange> replicate(ObjectChange change) throws IOException {
    var made = new ArrayList<ObjectChange>();
    if (!change.isCreation() && !change.event().equals(ObjectChange.MARKED)) {
      return made;
    }
    var object = change.object();
    var tags = change.isCreation() ? object.tags() : Map.<String, String>of();
    var served = new HashSet<String>();
    var highestFirst = Comparator.comparingInt(ReplicationRule::priority).reversed();
    for (var rule : rules.stream().sorted(highestFirst).toList()) {
      if (rule.selects(object.key(), tags) && served.add(rule.destination())) {
        var replica = new ObjectVersion(source.other(rule.destination()), object.key(), "");
        try {
          checkBuckets(replica.bucket());
          var done = change.isCreation() ? copy(object, tags, rule, replica) : mark(rule, replica);
          done.ifPresent(made::add);
        } catch (Refused refused) {
          LOG.info("Did not replicate {} to {}: {}", object.arn(), replica.arn(), refused.words());
        }
      }
    }
    return made;
  }

  private void checkBuckets(Bucket destination) throws IOException {
    if (!source.surroundings().iam().mayAssume(source.sender(), role.principal())) {
      throw Refused.denied(source.sender(), "sts:AssumeRole", role.principal());
    }
    require(source, source.arn(), "GetReplicationConfiguration", "ListBucket");
    new Replication(source).checkDestination(destination);
  }

  private Optional<ObjectChange> copy(
      ObjectVersion object, Map<String, String> tags, ReplicationRule rule, ObjectVersion replica)
      throws IOException {
    var head = object.head();
    if (ObjectKeys.usesKms(head) && !rule.takesKms()) {
      return Optional.empty();
    }
    require(
        source,
        object.arn(),
        "GetObjectVersionForReplication",
        "GetObjectVersionAcl",
        "GetObjectVersionTagging");
    if (new ObjectLock(source).isEnabled()) {
      require(source, object.arn(), "GetObjectRetention", "GetObjectLegalHold");
    }
    require(replica.bucket(), replica.arn(), "ReplicateObject");
    if (rule.overridesOwner()) {
      require(replica.bucket(), replica.arn(), "ObjectOwnerOverrideToBucketOwner");
    }
    var request =
        replica
            .request("PUT")
            .with("x-amz-copy-source", object.request("GET").target())
            .with("x-amz-tagging-directive", "REPLACE")
            .with("x-amz-tagging", asQuery(tags))
            .with(ObjectKeys.ALGORITHM, "AES256");
    for (var header : INHERITED) {
      request = head.header(header).isEmpty() ? request : request.with(header, head.header(header));
    }
    if (!rule.storageClass().isEmpty()) {
      request = request.with("x-amz-storage-class", rule.storageClass());
    }
    if (ObjectKeys.usesKms(head)) {
      new ObjectKeys(source, object.key(), role).checkDecrypting(head);
      request =
          new ObjectKeys(replica.bucket(), replica.key(), role)
              .encrypting(
                  request
                      .with(ObjectKeys.ALGORITHM, "aws:kms")
                      .with(ObjectKeys.KEY_ID, rule.replicaKey()),
                  KeyUse.ENCRYPT);
    }
    return write(ObjectChange.PUT, replica, ObjectLock.withChecksum(request));
  }

  private Optional<ObjectChange> mark(ReplicationRule rule, ObjectVersion replica)
      throws IOException {
    if (!rule.takesMarkers()) {
      return Optional.empty();
    }
    require(replica.bucket(), replica.arn(), "ReplicateDelete");
    return write(ObjectChange.MARKED, replica, replica.request("DELETE"));
  }

  private static Optional<ObjectChange> write(String event, ObjectVersion replica, Request request)
      throws IOException {
    var bucket = replica.bucket();
    var reply = bucket.moto().write(bucket.owner(), request);
    if (!reply.succeeded()) {
      throw new Refused(reply.status(), "ReplicationFailed", reply.text());
    }
    return Optional.of(reply.header("x-amz-version-id"))
        .filter(it -> !it.isEmpty())
        .map(it -> new ObjectChange(event, new ObjectVersion(bucket, replica.key(), it)));
  }

  private void require(Bucket bucket, String resource, String... actions) throws IOException {
    for (var action : actions) {
      var needed = Requirement.on("s3:" + action, resource, bucket.owner(), "");
      if (!source.surroundings().iam().allows(role, needed)) {
        throw Refused.denied(role, needed.action(), resource);
      }
    }
  }

  private static String asQuery(Map<String, String> tags) {
    return tags.entrySet().stream()
        .map(
            it ->
                URLEncoder.encode(it.getKey(), UTF_8)
                    + "="
                    + URLEncoder.encode(it.getValue(), UTF_8))
        .collect(joining("&"));
  }
}
