package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import dev.chandler.tofu.PlannedResource;
import dev.chandler.tofu.ResourceChange;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a plan does to the resource that a policy or a rule is attached to, such as a bucket. A
 * resource that is attached to nothing is its own holder.
 */
record Holder(PlannedResource resource) {
  private static final Pattern ATTACHED =
      Pattern.compile(
          "aws_(?!iam_policy$)(.*_policy|.*policy_attachment|.*_exclusive|.*public_access_block"
              + "|.*security_group.*_rule|s3_bucket_(acl|cors_configuration))");

  /** The arguments by which an attached resource names its holder. */
  private static final List<String> NAMING =
      List.of(
          "bucket",
          "queue_url",
          "role",
          "roles",
          "role_name",
          "user",
          "users",
          "group",
          "groups",
          "key_id",
          "repository",
          "secret_arn",
          "resource_arn",
          "domain_name",
          "file_system_id",
          "security_group_id");

  boolean isOther() {
    return ATTACHED.matcher(resource.type()).matches();
  }

  /** Whether the plan creates the holder, so that nobody has access to it yet. */
  boolean isNew() {
    return isOther()
        ? resource.isCreated()
            && candidates()
                .filter(ResourceChange::creates)
                .anyMatch(it -> isUnknown() || names(resource.after(), it.after()))
        : resource.action().verb() == Action.Verb.CREATE;
  }

  /** Whether the plan deletes the holder, so that nobody can gain access to it. */
  boolean isDeleted() {
    return resource.isDeleted()
        && (!isOther()
            || candidates()
                .anyMatch(it -> !it.after().isObject() && names(resource.before(), it.before())));
  }

  /** Whether the resource goes to another holder, other than one that replaces the present one. */
  boolean changes() {
    var isReplaced =
        candidates().anyMatch(it -> !it.after().has("id") && names(resource.before(), it.before()));
    return isOther()
        && !resource.isCreated()
        && !resource.isDeleted()
        && !isReplaced
        && naming().anyMatch(it -> !resource.before().path(it).equals(resource.after().path(it)));
  }

  private Stream<ResourceChange> candidates() {
    return resource.plan().stream()
        .filter(it -> !ATTACHED.matcher(it.type()).matches())
        .filter(it -> resource.type().replace("_vpc_", "_").startsWith(it.type() + "_"));
  }

  private Stream<String> naming() {
    return resource.type().equals("aws_sns_topic_policy") ? Stream.of("arn") : NAMING.stream();
  }

  private boolean isUnknown() {
    return naming().anyMatch(resource::isUnknown);
  }

  private boolean names(JsonNode attached, JsonNode holder) {
    return naming()
        .map(attached::path)
        .filter(JsonNode::isTextual)
        .anyMatch(
            name ->
                Stream.of("id", "arn", "name", "bucket", "url", "domain_name")
                    .map(holder::path)
                    .anyMatch(name::equals));
  }
}
