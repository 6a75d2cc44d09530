package dev.chandler.recipes.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a resource in a state is called in the cloud, and what it is a part of. Providers differ in
 * the attribute by which they read a resource, so the Account must grant every one of these names.
 */
public record ResourceNames(String type, JsonNode attributes) {

  /** The types that exist only in state. */
  private static final String LOCAL = "(random|time|tls)_.*|null_resource|terraform_data";

  /** The provider reads these by their parent, and their ids are made up. */
  private static final String WITH_MADE_UP_ID =
      "aws_iam_(role|user|group)_policy_attachment|aws_lambda_permission|aws_security_group_rule";

  /** The type that an attribute names, by the attribute, or by the type and the attribute. */
  private static final Map<String, String> PARENTS =
      ImmutableMap.<String, String>builder()
          .put("aws_dynamodb_resource_policy.resource_arn", "aws_dynamodb_table")
          .put("aws_elasticsearch_domain_policy.domain_name", "aws_elasticsearch_domain")
          .put("aws_kinesis_resource_policy.resource_arn", "aws_kinesis_stream")
          .put("aws_opensearch_domain_policy.domain_name", "aws_opensearch_domain")
          .put("aws_sns_topic_data_protection_policy.arn", "aws_sns_topic")
          .put("aws_sns_topic_policy.arn", "aws_sns_topic")
          .put("bucket", "aws_s3_bucket")
          .put("cluster_identifier", "aws_rds_cluster")
          .put("file_system_id", "aws_efs_file_system")
          .put("function_name", "aws_lambda_function")
          .put("group", "aws_iam_group")
          .put("key_id", "aws_kms_key")
          .put("log_group_name", "aws_cloudwatch_log_group")
          .put("queue_url", "aws_sqs_queue")
          .put("repository", "aws_ecr_repository")
          .put("role", "aws_iam_role")
          .put("role_name", "aws_iam_role")
          .put("secret_arn", "aws_secretsmanager_secret")
          .put("secret_id", "aws_secretsmanager_secret")
          .put("security_group_id", "aws_security_group")
          .put("table_name", "aws_dynamodb_table")
          .put("target_key_id", "aws_kms_key")
          .put("topic_arn", "aws_sns_topic")
          .put("user", "aws_iam_user")
          .put("zone_id", "aws_route53_zone")
          .buildOrThrow();

  /** Most resources with tags of their own only refer to others, as a function does to its role. */
  private static final Set<String> PARENTS_OF_TAGGED = Set.of("bucket", "security_group_id");

  /** A resource that this one is a setting or a part of, with its id as the state has it. */
  record Parent(String type, String id) {
    String name() {
      return nameIn(id);
    }
  }

  public boolean isLocal() {
    return type.matches(LOCAL);
  }

  /** The names that an Account's {@code adoptable} must cover. None if the resource is local. */
  public SortedSet<String> all() {
    var names = new TreeSet<String>();
    if (!isLocal()) {
      var parents = parents();
      var id = type.matches(WITH_MADE_UP_ID) ? "" : text("id");
      names.add(nameIn(parents.isEmpty() ? id : firstPartOf(id)));
      names.add(nameIn(text("arn")));
      parents.forEach(it -> names.add(it.name()));
      names.remove("");
    }
    return names;
  }

  List<Parent> parents() {
    return attributes
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(it -> type.startsWith("aws_") && !text(it).isEmpty())
        .filter(it -> !attributes.has("tags") || PARENTS_OF_TAGGED.contains(it))
        .flatMap(
            it ->
                Stream.ofNullable(PARENTS.getOrDefault(type + "." + it, PARENTS.get(it)))
                    .filter(parent -> !parent.equals(type))
                    .map(parent -> new Parent(parent, text(it))))
        .toList();
  }

  private String text(String attribute) {
    return attributes.path(attribute).asText("");
  }

  /** A setting's id starts with its parent's, as in {@code bucket,private} or {@code role:name}. */
  private static String firstPartOf(String id) {
    return id.replaceFirst(id.matches("(?s)(arn|https?):.*") ? "(?s)[,|].*" : "(?s)[,|:].*", "");
  }

  /** The name in an ARN or a queue's URL. Any other id is its own name. */
  private static String nameIn(String id) {
    var arn = Splitter.on(':').limit(6).splitToList(id);
    if (arn.size() < 6 || !arn.getFirst().equals("arn")) {
      return id.replaceFirst("^(https?://[^/]+/[0-9]{12}/|alias/)", "");
    }
    var untyped = arn.getLast().replaceFirst("^[\\w-]+[:/]", "");
    return switch (arn.get(2)) {
      case "s3", "sns", "sqs" ->
          arn.get(2).equals("s3") && !arn.get(4).isEmpty()
              ? untyped
              : arn.getLast().replaceFirst("(?s)[:/].*", "");
      case "iam" -> untyped.substring(untyped.lastIndexOf('/') + 1);
      case "lambda", "logs" -> untyped.replaceFirst("(?s):.*", "");
      case "secretsmanager" -> untyped.replaceFirst("-[A-Za-z0-9]{6}$", "");
      default -> untyped;
    };
  }

  /** Leaves out the attributes, which may hold a password. */
  @Override
  public String toString() {
    return type;
  }
}
