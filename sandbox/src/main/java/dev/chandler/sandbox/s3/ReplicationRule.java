package dev.chandler.sandbox.s3;

import com.google.common.primitives.Ints;
import dev.chandler.sandbox.wire.Xml;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A rule of a bucket's replication configuration. One with a Filter is of the newer schema. */
record ReplicationRule(Xml rule) {
  private static final String ENABLED = "Enabled";
  private static final String MARKERS = "DeleteMarkerReplication";

  static List<ReplicationRule> in(Xml configuration) {
    return configuration.all("Rule").stream().map(ReplicationRule::new).toList();
  }

  /** Throws if S3 would refuse the rule, whatever the buckets. */
  void check() {
    var filters = rule.all("Filter");
    if (!rule.text("Status").matches("Enabled|Disabled")
        || filters.stream().anyMatch(it -> it.children().size() > 1)
        || (hasFilter() && !rule.all("Prefix").isEmpty())) {
      throw S3Errors.malformed();
    }
    if (!rule.text("Destination", "Bucket").startsWith("arn:aws:s3:::")
        || !Creation.isBucketName(destination())) {
      throw S3Errors.invalidArgument("Invalid bucket ARN");
    }
    for (var element : List.of(MARKERS, "Priority")) {
      if (hasFilter() && rule.all(element).isEmpty()) {
        throw S3Errors.invalidRequest(
            element
                + " must be specified for this version of Cross Region Replication configuration schema.");
      }
    }
    if (!hasFilter() && !rule.all(MARKERS).isEmpty()) {
      throw S3Errors.invalidRequest(
          MARKERS
              + " cannot be used for this version of Cross Region Replication configuration schema.");
    }
    if (takesMarkers() && !tags().isEmpty()) {
      throw S3Errors.invalidRequest(
          "Delete marker replication is not supported if any Tag filter is specified.");
    }
    if (takesKms() && replicaKey().isEmpty()) {
      throw S3Errors.invalidRequest(
          "ReplicaKmsKeyID must be specified if SseKmsEncryptedObjects tag is present.");
    }
    if (!replicaKey().isEmpty()
        && rule.all("SourceSelectionCriteria", "SseKmsEncryptedObjects").isEmpty()) {
      throw S3Errors.invalidRequest(
          "SseKmsEncryptedObjects must be specified if EncryptionConfiguration is present.");
    }
  }

  boolean selects(String key, Map<String, String> objectTags) {
    return rule.text("Status").equals(ENABLED)
        && rule.texts("Prefix").stream().allMatch(key::startsWith)
        && objectTags.entrySet().containsAll(tags().entrySet());
  }

  String id() {
    return rule.text("ID");
  }

  boolean hasFilter() {
    return !rule.all("Filter").isEmpty();
  }

  int priority() {
    return Objects.requireNonNullElse(Ints.tryParse(rule.text("Priority")), 0);
  }

  /** Returns the name of the bucket that gets the replicas. */
  String destination() {
    return rule.text("Destination", "Bucket").replace("arn:aws:s3:::", "");
  }

  String storageClass() {
    return rule.text("Destination", "StorageClass");
  }

  String replicaKey() {
    return rule.text("Destination", "EncryptionConfiguration", "ReplicaKmsKeyID");
  }

  boolean overridesOwner() {
    return !rule.all("Destination", "AccessControlTranslation").isEmpty();
  }

  boolean takesKms() {
    return rule.text("SourceSelectionCriteria", "SseKmsEncryptedObjects", "Status").equals(ENABLED);
  }

  boolean takesMarkers() {
    return !hasFilter() || rule.text(MARKERS, "Status").equals(ENABLED);
  }

  private Map<String, String> tags() {
    var tags = new HashMap<String, String>();
    Stream.concat(rule.all("Filter", "Tag").stream(), rule.all("Filter", "And", "Tag").stream())
        .forEach(tag -> tags.put(tag.text("Key"), tag.text("Value")));
    return tags;
  }
}
