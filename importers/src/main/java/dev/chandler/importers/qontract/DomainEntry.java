package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import java.util.List;

/** An {@code elasticsearch} entry. */
record DomainEntry(Move move) {
  private static final String LOG_POLICY = "es_log_publishing_resource_policy";

  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: elasticsearch_version cluster_config.instance_type domain_endpoint_options.tls_security_policy
          integer: cluster_config.instance_count ebs_options.volume_size
          boolean: cluster_config.dedicated_master_enabled ebs_options.ebs_enabled encrypt_at_rest.enabled
          boolean: node_to_node_encryption.enabled domain_endpoint_options.enforce_https
          """);

  /** An adopted domain keeps whatever these set, and the Recipe has no input for most of it. */
  private static final List<String> KEPT =
      List.of(
          "cluster_config", "ebs_options", "vpc_options", "snapshot_options", "advanced_options");

  void declare() {
    var values = move.values();
    var domain =
        move.declareMain("aws_elasticsearch_domain")
            .set("domain_name", move.id())
            .set("arn", move.arn("es", "domain/" + move.id()))
            .copy(values, ARGUMENTS);
    domain
        .block("domain_endpoint_options")
        .putIfAbsent("tls_security_policy", TextNode.valueOf("Policy-Min-TLS-1-0-2019-07"));
    KEPT.forEach(key -> values.get(key).unread().forEach(Field::leaveUnmanaged));
    domain
        .origin()
        .omit("the domain keeps its access policy, which admits every client that can reach it");
    move.inState("aws_iam_service_linked_role", "elasticsearch");
    move.secret()
        .writerOfRecipe(move.plan("Resource", move.id(), domain), "opensearch-domain")
        .write(List.of("arn"))
        .write("domain_name", "{{ name }}")
        .write("endpoint", "{{ uri }}");
    move.secret().keep(domain.origin(), List.of("domain_id", "kibana_endpoint", "vpc_id"));
    move.entry().own().get("publish_log_types").items().forEach(this::logs);
    logins();
  }

  private void logs(Field field) {
    var type = Ascii.toLowerCase(field.requiredText());
    var name = "OpenSearchService/" + move.id() + "/" + type;
    var group =
        move.declare("aws_cloudwatch_log_group", name.replace('/', '-'), field)
            .set("name", name)
            .set("arn", move.arn("logs", "log-group:" + name))
            .set("tags", move.entry().tags(), move.entry().own().get("tags"))
            .set("retention_in_days", 90);
    move.secret()
        .writerOfRecipe(move.plan("Resource", move.id() + "-" + type, group), "log-group")
        .write("cloudwatch_log_group_" + type + "_arn", "{{ arn }}")
        .write("cloudwatch_log_group_" + type + "_name", "{{ name }}");
    // One policy lists the log groups of all the account's domains. The pipeline would rewrite it
    // without those of a domain that has moved, whose logs would then end.
    move.inState("aws_cloudwatch_log_resource_policy", LOG_POLICY);
    move.pin("aws_cloudwatch_log_resource_policy." + LOG_POLICY, field);
  }

  private void logins() {
    var field = move.values().get("auth").or(move.values().get("advanced_security_options"));
    if (hasPassword(move.entry())) {
      List.of("aws_secretsmanager_secret", "aws_secretsmanager_secret_version", "aws_iam_policy")
          .forEach(type -> move.inState(type, "qrtf-es-" + move.id()));
      move.secret()
          .keep(
              field,
              List.of(
                  "master_user_name", "master_user_password", "secret_name", "secret_policy_arn"));
    }
    field.omit("the domain keeps its administrator, and a change in Vault no longer reaches it");
  }

  /** Whether the domain's administrator has a password, which the pipeline keeps in a secret. */
  static boolean hasPassword(Entry domain) {
    var auth = domain.values().get("auth");
    return auth.members().isEmpty()
        ? domain
            .values()
            .get("advanced_security_options", "internal_user_database_enabled")
            .isTrue()
        : auth.get("admin_user_arn").text().orElse("").isEmpty();
  }
}
