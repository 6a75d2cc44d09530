package dev.chandler.importers.qontract;

import dev.chandler.aws.kafka.KafkaClusterKind;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** An {@code msk} entry as a KafkaCluster and its KafkaUsers. */
final class KafkaEntry {
  private static final Pattern PROPERTY = Pattern.compile("([^=:\\s]+)\\s*[=:]?\\s*(.*)");
  private static final List<String> KEYS =
      List.of(
          "bootstrap_brokers",
          "bootstrap_brokers_tls",
          "bootstrap_brokers_sasl_iam",
          "bootstrap_brokers_sasl_scram",
          "zookeeper_connect_string",
          "zookeeper_connect_string_tls");

  private final Move move;
  private final Entry entry;
  private final Field values;
  private final ManifestBuilder cluster;

  KafkaEntry(Move move) {
    this.move = move;
    entry = move.entry();
    values = entry.values();
    var name = values.get("cluster_name").or(entry.own().get("identifier"));
    cluster =
        move.adopt(
            "KafkaCluster",
            entry.identifier(),
            name.text().orElse(""),
            name,
            entry.defaultRegion("the old pipeline picks no provider for msk"));
  }

  void translate() {
    move.inState("aws_msk_cluster", entry.identifier());
    cluster.text("version", values.get("kafka_version").required());
    move.inState(
        "aws_msk_configuration",
        entry.identifier() + "-" + cluster.get("version").replace('.', '-'));
    if (isRenamed()) {
      values
          .get("cluster_name")
          .remark(
              Remark.Kind.HARM,
              "is not the identifier, after which the configuration, log group and users are named. Chandler makes a new configuration and log group, and adopts no user");
    }
    brokers();
    serverProperties();
    logs();
    var encryption = values.get("encryption_info");
    var transport = encryption.get("encryption_in_transit", "client_broker");
    cluster.set("transport", transport.text().orElse("TLS"), transport);
    cluster.text("kmsKeyArn", encryption.get("encryption_at_rest_kms_key_arn"));
    authentication();
    cluster.override(values, KafkaClusterKind.OVERRIDES);

    var secret = new OldSecret(entry);
    secret.offer(cluster, KafkaClusterKind.KEYS, KEYS);
    secret.adopt();
  }

  private boolean isRenamed() {
    return !cluster.get("name").equals(entry.identifier());
  }

  private void brokers() {
    var count = values.get("number_of_broker_nodes").required();
    var nodes = values.get("broker_node_group_info");
    cluster.number("brokers", count);
    cluster.text("instanceType", nodes.get("instance_type").required());
    cluster.number(
        "storageGiB",
        nodes
            .get("ebs_volume_size")
            .or(nodes.get("storage_info", "ebs_storage_info", "volume_size"))
            .required());
    int subnets = nodes.get("client_subnets").items().size();
    if (subnets == 0) {
      nodes.get("client_subnets").fail("must list the brokers' subnets");
    } else if (count.number().orElse(0) % subnets != 0) {
      count.fail("must be a multiple of " + subnets + ", the number of subnets");
    }
    // AWS accepts only one value for this field.
    nodes.get("az_distribution").ignore();
    Move.leaveAsFound(nodes.get("client_subnets"), nodes.get("security_groups"));
  }

  /**
   * Translates the server properties. Escapes are kept as written, since Chandler writes the values
   * back unchanged.
   */
  private void serverProperties() {
    var field = values.get("server_properties");
    var text = field.text().orElse("");
    var properties = new TreeMap<String, String>();
    for (var line :
        text.replaceAll("(?m)^\\s*[#!].*$", "")
            .replaceAll("\\\\\\R[ \\t]*", "")
            .lines()
            .map(String::strip)
            .filter(it -> !it.isEmpty())
            .toList()) {
      var property = PROPERTY.matcher(line);
      if (!property.matches()) {
        field.fail("has a line that is not name=value");
      } else if (property.group(1).matches(".*(password|jaas\\.config|secret)")) {
        field.remark(Remark.Kind.HARM, property.group(1) + " may be a secret, and is left out");
      } else {
        properties.put(property.group(1), property.group(2));
      }
    }
    if (!properties.isEmpty()) {
      cluster.set("serverProperties", properties, field);
    }
    if (properties.isEmpty()) {
      field.remark(
          Remark.Kind.CHANGE,
          "has no settings, and a configuration needs one. Chandler writes one of MSK's defaults, for which MSK restarts the brokers one by one");
    }
  }

  private void logs() {
    var logs = values.get("logging_info", "broker_logs", "cloudwatch_logs");
    var enabled = logs.get("enabled").isTrue();
    cluster.set("logs", enabled);
    if (enabled) {
      cluster.number("logRetentionDays", logs.get("retention_in_days"), 0);
      move.inState("aws_cloudwatch_log_group", entry.identifier());
    } else {
      logs.get("retention_in_days").ignore();
    }
  }

  private void authentication() {
    var settings = values.get("client_authentication");
    var methods = new ArrayList<String>();
    if (settings.get("sasl", "iam").isTrue()) {
      methods.add("IAM");
    }
    var scram = settings.get("sasl", "scram");
    if (scram.isTrue()) {
      methods.add("SCRAM");
    }
    if (settings.get("unauthenticated").isTrue()) {
      methods.add("None");
    } else if (methods.isEmpty() && settings.get("tls").isPresent()) {
      settings
          .get("tls")
          .remark(Remark.Kind.STAYS, "a KafkaCluster cannot admit only clients with certificates");
    }
    cluster.set("authentication", methods.isEmpty() ? List.of("None") : methods, settings);
    cluster.set("enforceAcls", false);
    var users = entry.own().get("users");
    if (!scram.isTrue()) {
      users.omit("had no effect without client_authentication.sasl.scram");
      return;
    }
    scram.remark(
        Remark.Kind.CHANGE,
        "Chandler adds a user of its own, and turns on rotation of the key that encrypts the users' secrets");
    // The association is exclusive, so if it stayed in the old state it
    // would remove Chandler's users.
    List.of("aws_kms_key", "aws_kms_alias", "aws_msk_scram_secret_association")
        .forEach(type -> move.inState(type, entry.identifier()));
    users.items().forEach(this::user);
  }

  private void user(Field field) {
    var name = field.get("name").requiredText();
    var label = "AmazonMSK_" + entry.identifier() + "-" + name;
    List.of("", "_version", "_policy")
        .forEach(suffix -> move.inState("aws_secretsmanager_secret" + suffix, label));
    if (isRenamed()) {
      field.omit("secret " + label + " stays in AWS, and Chandler does not manage it");
      return;
    }
    var user =
        move.adopt(
            "KafkaUser",
            entry.identifier() + "-" + name,
            name,
            field.get("name"),
            cluster.get("region"));
    var login = user.name() + "-login";
    user.set("kafkaCluster", cluster.name());
    user.set("passwordSecret", login);
    field
        .get("secret")
        .remark(
            Remark.Kind.TASK,
            "is in Vault. Create Secret "
                + login
                + " with the same username and password, which "
                + label
                + " in Secrets Manager also holds");
  }
}
