package dev.chandler.importers.kinds.servers;

import dev.chandler.aws.ServerSettings;
import dev.chandler.aws.kafka.KafkaClusterKind;
import dev.chandler.core.Address;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes the fields and overrides of a KafkaCluster's spec. */
record ClusterFields(ServerDraft server, Estate estate) {
  static final String BROKER_TYPE = "broker_node_group_info/0/instance_type";
  static final String LOGS = "logging_info/0/broker_logs/0/";

  private static final String LOGINS = "client_authentication/0/";
  private static final String THROUGHPUT =
      "broker_node_group_info.storage_info.ebs_storage_info.provisioned_throughput.";

  private static final Map<String, Object> DEFAULTS =
      Map.ofEntries(
          Map.entry("enhanced_monitoring", "DEFAULT"),
          Map.entry("storage_mode", "LOCAL"),
          Map.entry("open_monitoring.prometheus.jmx_exporter.enabled_in_broker", false),
          Map.entry("open_monitoring.prometheus.node_exporter.enabled_in_broker", false),
          Map.entry("encryption_info.encryption_in_transit.in_cluster", true),
          Map.entry(THROUGHPUT + "enabled", false),
          Map.entry(THROUGHPUT + "volume_throughput", 0));

  void write() {
    var found = server.found();
    server.set("version", found.text("kafka_version"));
    server.set("brokers", found.number("number_of_broker_nodes"));
    server.set("instanceType", found.text(BROKER_TYPE));
    // The second is the provider's name before version 5.
    server.set(
        "storageGiB",
        found.number(
            "broker_node_group_info/0/storage_info/0/ebs_storage_info/0/volume_size",
            "broker_node_group_info/0/ebs_volume_size"));
    server.set("transport", found.text("encryption_info/0/encryption_in_transit/0/client_broker"));
    server.set("kmsKeyArn", found.text("encryption_info/0/encryption_at_rest_kms_key_arn"));
    server.set("authentication", authentication(found));
    if (!found.wasChandlers()) {
      server.draft().set("enforceAcls", false);
    }
    serverProperties(found);
    logs(found);
    server.draft().copyOverrides(KafkaClusterKind.OVERRIDES, DEFAULTS);
  }

  /** The ways to log in that are known to be on, as a spec names them. */
  static List<String> logins(Attributes found) {
    var methods = new ArrayList<String>();
    Map.of("IAM", "sasl/0/iam", "SCRAM", "sasl/0/scram")
        .forEach(
            (method, path) -> {
              if (found.isOn(LOGINS + path)) {
                methods.add(method);
              }
            });
    methods.sort(null);
    if (found.isOn(LOGINS + "unauthenticated")) {
      methods.add("None");
    }
    return methods;
  }

  /** The provider also reads a block {@code tls}, with no authority, where MSK has that off. */
  static boolean takesCertificates(Attributes found) {
    return !found
        .resource()
        .attributes()
        .at("/" + LOGINS + "tls/0/certificate_authority_arns")
        .isEmpty();
  }

  /** Version 3 of the provider does not read whether clients may also do without a login. */
  private static Optional<List<String>> authentication(Attributes found) {
    if (!found.resource().get("client_authentication").isArray()) {
      return Optional.empty();
    }
    var methods = logins(found);
    return methods.isEmpty()
        ? Optional.of(List.of("None"))
        : Optional.of(methods).filter(_ -> found.flag(LOGINS + "unauthenticated").isPresent());
  }

  /**
   * The state has only a configuration's latest revision, which the cluster may not be using. Any
   * difference would restart the brokers, so in doubt adoption reads the properties itself.
   */
  private void serverProperties(Attributes found) {
    var arn = found.text("configuration_info/0/arn").orElse("");
    for (var configuration : estate.where("aws_msk_configuration", "arn", arn)) {
      var properties =
          new TreeMap<>(ServerSettings.properties(configuration.text("server_properties")));
      var isOwn = found.wasChandlers() && Address.isPath(configuration.text("description"));
      if (isOwn) {
        server.draft().take(configuration);
      }
      if (found
              .text("configuration_info/0/revision")
              .equals(Optional.of(configuration.text("latest_revision")))
          && !properties.isEmpty()
          && !(isOwn && properties.equals(KafkaClusterKind.NO_PROPERTIES))
          && properties.keySet().stream().noneMatch(ClusterFields::mayBeSecret)) {
        server.draft().set("serverProperties", properties);
      }
    }
  }

  private static boolean mayBeSecret(String property) {
    return property.isEmpty() || property.matches(".*(password|jaas\\.config|secret)");
  }

  /** With {@code logs} left out, a cluster goes on logging to a group that is not Chandler's. */
  private void logs(Attributes found) {
    if (!found.isOn(LOGS + "cloudwatch_logs/0/enabled")) {
      if (found.resource().get("logging_info").isArray()) {
        server.draft().set("logs", false);
      }
      return;
    }
    var name = found.text(LOGS + "cloudwatch_logs/0/log_group").orElse("");
    estate.where("aws_cloudwatch_log_group", "name", name).stream()
        .filter(it -> found.isBeside(it) && isAsChandlerMakesIt(it, found))
        .forEach(
            group -> {
              server.draft().take(group);
              server.draft().set("logs", true);
              server.draft().set("logRetentionDays", group.get("retention_in_days").asInt());
            });
  }

  private static boolean isAsChandlerMakesIt(Instance group, Attributes cluster) {
    var name = cluster.resource().text("cluster_name") + "-msk-broker-logs";
    return List.of(name, "/aws/vendedlogs/" + name).contains(group.text("name"))
        && group.text("kms_key_id").isEmpty()
        && group.get("retention_in_days").isNumber()
        && new Attributes(group).tags().entrySet().containsAll(cluster.tags().entrySet());
  }
}
