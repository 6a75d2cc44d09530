package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.NameClaims;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Provider;
import dev.chandler.tofu.ResourceChange;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks the settings that an OpenTofu module puts on a resource which it does not create, such as
 * a bucket's policy. Two objects that write the same setting would undo each other at every drift
 * check, so the second is refused.
 */
record SharedSettings(Provider provider, StepContext context, AwsRules rules) {
  private static final String CLAIM = "setting/";

  /**
   * A family of resource types that are settings of a parent resource.
   *
   * @param attribute the attribute that names the parent
   * @param single whether a parent has only one such setting, so that only one object may write it,
   *     even if the parent has no owner
   */
  private record Family(String types, String attribute, String parentType, boolean single) {}

  private static final List<Family> FAMILIES =
      List.of(
          new Family(
              "aws_s3_bucket_(policy|acl|versioning|public_access_block|ownership_controls|(lifecycle|cors|server_side_encryption)_configuration)",
              "bucket",
              "aws_s3_bucket",
              true),
          new Family(
              "aws_s3_bucket_(notification|logging|(website|replication)_configuration)",
              "bucket",
              "",
              true),
          new Family("aws_sqs_queue_(redrive_)?policy", "queue_url", "aws_sqs_queue", true),
          new Family("aws_sns_topic_policy", "arn", "aws_sns_topic", true),
          new Family("aws_kms_key_policy", "key_id", "aws_kms_key", true),
          new Family(
              "aws_secretsmanager_secret_policy", "secret_arn", "aws_secretsmanager_secret", true),
          new Family(
              "aws_ecr_(repository|lifecycle)_policy", "repository", "aws_ecr_repository", true),
          new Family(
              "aws_iam_role_polic(y|y_attachment|ies_exclusive|y_attachments_exclusive)",
              "role",
              "aws_iam_role",
              false),
          new Family(
              "aws_security_group_rule|aws_vpc_security_group_(in|e)gress_rule",
              "security_group_id",
              "aws_security_group",
              false));

  private record Setting(ResourceChange resource, Family family, String target) {
    String claim(Address address) {
      return CLAIM + address.cloudAccount() + "/" + resource.type() + "/" + target;
    }
  }

  /**
   * Refuses a plan that writes a setting of another object's resource, or a setting that another
   * object has claimed.
   */
  void check(List<ResourceChange> plan) {
    for (var setting : settings(plan).filter(it -> it.resource().isWritten()).toList()) {
      checkParent(setting);
      if (setting.family().single()) {
        new NameClaims(context)
            .otherHolder(setting.claim(context.ledger().address()))
            .ifPresent(
                other -> {
                  throw taken(setting, other.describe());
                });
      }
    }
  }

  void claim(List<ResourceChange> resources) {
    var names = new NameClaims(context);
    var wanted = new HashSet<String>();
    for (var setting : settings(resources).filter(it -> it.family().single()).toList()) {
      wanted.add(setting.claim(context.ledger().address()));
      names
          .claim(setting.claim(context.ledger().address()))
          .filter(_ -> setting.resource().isWritten())
          .ifPresent(
              other -> {
                throw taken(setting, other.describe());
              });
    }
    names.release(it -> it.startsWith(CLAIM) && !wanted.contains(it));
  }

  private void checkParent(Setting setting) {
    var type = setting.family().parentType();
    if (type.isEmpty()) {
      return;
    }
    Optional<JsonNode> parent;
    try {
      parent = rules.gateways().resources().find(provider, type, importId(setting), rules);
    } catch (Failure failure) {
      // Chandler may read everything that it created, so an unreadable parent belongs to no object.
      if (failure.isTemporary()) {
        throw failure;
      }
      return;
    }
    if (parent.isEmpty()) {
      throw Failure.notYetVisible(
          setting.resource().address()
              + " names "
              + type
              + " "
              + setting.target()
              + ", and AWS says that there is none");
    }
    Tags.in(parent.get(), Tags.OWNER)
        .filter(it -> !context.ledger().lineage().isOwner(it))
        .ifPresent(
            owner -> {
              throw taken(setting, Address.isPath(owner) ? Address.parse(owner).describe() : owner);
            });
  }

  /** The provider imports a queue only by the URL that AWS itself would give. */
  private String importId(Setting setting) {
    var target = setting.target();
    return setting.family().attribute().equals("queue_url") && !target.startsWith("https://sqs.")
        ? target.replaceFirst(
            "https?://[^/]+",
            Partitions.endpoint("sqs", CloudAccount.connectionOf(provider).region()))
        : target;
  }

  /** The settings among these resources, except those whose parent the same module creates. */
  private static Stream<Setting> settings(List<ResourceChange> resources) {
    return resources.stream()
        .flatMap(
            resource ->
                FAMILIES.stream()
                    .filter(it -> resource.type().matches(it.types()))
                    .map(
                        it ->
                            new Setting(
                                resource,
                                it,
                                resource
                                    .after()
                                    .path(it.attribute())
                                    .asText(resource.after().path("role_name").asText("")))))
        .filter(
            it ->
                !it.target().isEmpty() && resources.stream().noneMatch(other -> makes(other, it)));
  }

  private static boolean makes(ResourceChange other, Setting setting) {
    var type =
        setting.family().parentType().isEmpty() ? "aws_s3_bucket" : setting.family().parentType();
    return other.type().equals(type)
        && Stream.of("id", "arn", "name", "bucket")
            .map(it -> other.after().path(it).asText(""))
            .anyMatch(
                it ->
                    !it.isEmpty()
                        && (setting.target().equals(it)
                            || setting.target().matches(".*[/:]" + Pattern.quote(it))));
  }

  private static Failure taken(Setting setting, String first) {
    return Failure.permanent(
        Reason.NameTaken,
        setting.resource().address()
            + " would change "
            + setting.target()
            + ", where that setting belongs to "
            + first,
        "Nothing has been changed. Two objects cannot write one setting: point this one at something else.");
  }
}
