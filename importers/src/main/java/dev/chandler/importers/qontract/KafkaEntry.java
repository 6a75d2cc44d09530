package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.chandler.aws.kafka.KafkaClusterKind;
import dev.chandler.importers.estate.Remark;
import java.util.List;

/** An {@code msk} entry, with its users. */
record KafkaEntry(Move move) {
  private static final String NODES = "broker_node_group_info";

  private static final List<String> KEYS =
      List.of(
          "bootstrap_brokers",
          "bootstrap_brokers_tls",
          "bootstrap_brokers_sasl_iam",
          "bootstrap_brokers_sasl_scram",
          "zookeeper_connect_string",
          "zookeeper_connect_string_tls");

  private static final Arguments OVERRIDES = Arguments.of(KafkaClusterKind.OVERRIDES);

  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: kafka_version broker_node_group_info.instance_type broker_node_group_info.az_distribution
          string: encryption_info.encryption_in_transit.client_broker encryption_info.encryption_at_rest_kms_key_arn
          string: client_authentication.tls.certificate_authority_arns[]
          integer: number_of_broker_nodes broker_node_group_info.ebs_volume_size
          integer: broker_node_group_info.storage_info.ebs_storage_info.volume_size
          boolean: client_authentication.sasl.iam client_authentication.sasl.scram client_authentication.unauthenticated
          boolean: logging_info.broker_logs.cloudwatch_logs.enabled
          """);

  void declare() {
    var values = move.values();
    var cluster =
        move.declareMain("aws_msk_cluster")
            .set("cluster_name", name())
            .set("arn", arn("kafka", "cluster/" + name()))
            .copy(values, ARGUMENTS)
            .copy(values, OVERRIDES)
            .byDefault("logging_info", List.of());
    cluster.block("client_authentication").putIfAbsent("unauthenticated", BooleanNode.FALSE);
    List.of("client_subnets", "security_groups")
        .forEach(it -> values.get(NODES, it).leaveNetwork());
    if (isRenamed()) {
      values
          .get("cluster_name")
          .remark(
              Remark.Kind.HARM,
              "is not the identifier, after which the users' secrets are named. The users keep their logins, but get no KafkaUser");
    }
    configuration(cluster);
    logs(cluster);
    move.secret()
        .writer(move.plan("KafkaCluster", move.id(), cluster), KafkaClusterKind.KEYS)
        .write(KEYS);
    var users = move.entry().own().get("users");
    if (values.get("client_authentication", "sasl", "scram").isTrue()) {
      users(cluster, users);
    } else {
      users.omit("had no effect without client_authentication.sasl.scram");
    }
  }

  private String name() {
    return move.values().get("cluster_name").text().orElse(move.id());
  }

  private boolean isRenamed() {
    return !name().equals(move.id());
  }

  private String arn(String service, String resource) {
    var region = move.entry().defaultRegion("the old pipeline picks no provider for msk");
    return move.entry().account().arn(service, region, resource);
  }

  private void configuration(Declared cluster) {
    var version = cluster.instance().text("kafka_version");
    var properties = move.values().get("server_properties");
    if (version.isEmpty()) {
      properties.leaveUnmanaged();
      cluster
          .origin()
          .remark(
              Remark.Kind.TASK,
              "without a kafka_version, the address of its aws_msk_configuration is not known. Remove that from the state too");
      return;
    }
    var label = move.id() + "-" + version.replace('.', '-');
    var arn = arn("kafka", "configuration/" + label);
    move.declare("aws_msk_configuration", label, properties.or(cluster.origin()))
        .set("arn", arn)
        .set("latest_revision", 1)
        .text("server_properties", properties);
    cluster.block("configuration_info").put("arn", arn).put("revision", 1);
  }

  private void logs(Declared cluster) {
    var logs = move.values().get("logging_info", "broker_logs", "cloudwatch_logs");
    var days = logs.get("retention_in_days").number();
    if (!logs.get("enabled").isTrue()) {
      return;
    }
    var name = move.id() + "-msk-broker-logs";
    cluster.block("logging_info", "broker_logs", "cloudwatch_logs").put("log_group", name);
    if (isRenamed() || days.isEmpty()) {
      move.inState("aws_cloudwatch_log_group", move.id());
      logs.omit("log group " + name + " stays in AWS as it is, and Chandler does not manage it");
    } else {
      move.declare("aws_cloudwatch_log_group", move.id(), logs)
          .set("name", name)
          .set("tags", move.entry().tags())
          .set("retention_in_days", days.get());
    }
  }

  private void users(Declared cluster, Field users) {
    List.of("aws_kms_key", "aws_kms_alias").forEach(type -> move.inState(type, move.id()));
    var association =
        move.declare("aws_msk_scram_secret_association", move.id(), users.or(cluster.origin()))
            .set("cluster_arn", cluster.instance().arn());
    association.set("secret_arn_list", users.items().stream().map(this::user).toList());
  }

  /** Declares a user's secret, and returns its ARN. */
  private String user(Field field) {
    var name = field.get("name").requiredText();
    var label = "AmazonMSK_" + move.id() + "-" + name;
    var secret =
        move.declare("aws_secretsmanager_secret", label, field.get("name"))
            .set("name", label)
            .set("arn", arn("secretsmanager", "secret:" + label))
            .set("tags", move.entry().tags(), move.entry().own().get("tags"));
    List.of("_version", "_policy")
        .forEach(suffix -> move.inState("aws_secretsmanager_secret" + suffix, label));
    var login = field.get("secret");
    login.ignore();
    if (!isRenamed()) {
      var user = move.plan("KafkaUser", move.id() + "-" + name, secret);
      user.set("passwordSecret", user.name() + "-login", login);
      login.remark(
          Remark.Kind.TASK,
          "is in Vault. Create Secret %s-login with the same username and password, which %s in Secrets Manager also holds"
              .formatted(user.name(), label));
    }
    return secret.instance().arn();
  }
}
