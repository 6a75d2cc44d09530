package dev.chandler.aws.kafka;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.chandler.api.KafkaClusterSpec;
import dev.chandler.api.KafkaClusterSpec.Authentication;
import dev.chandler.api.KafkaClusterSpec.Transport;
import dev.chandler.aws.CloudNames;
import dev.chandler.aws.KeyLookups;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SecurityGroup;
import dev.chandler.aws.ServerSettings;
import dev.chandler.core.Failure;
import dev.chandler.core.Password;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The resources of a KafkaCluster.
 *
 * @param admin the password of Chandler's own user; null if the cluster is to have none
 */
record ClusterStack(
    KafkaClusterSpec spec, Placement place, @Nullable Password admin, ClusterChoices choices) {
  /**
   * A placeholder for arguments that the provider requires, and that an adopted cluster keeps as
   * they are.
   */
  private static final List<String> AS_FOUND = List.of("as-found");

  static final String VOLUME_SIZE =
      "broker_node_group_info[0].storage_info[0].ebs_storage_info[0].volume_size";

  private static final Map<String, Object> DEFAULTS =
      Map.of(
          "open_monitoring.prometheus.jmx_exporter.enabled_in_broker",
          false,
          "open_monitoring.prometheus.node_exporter.enabled_in_broker",
          false,
          "broker_node_group_info.storage_info.ebs_storage_info.provisioned_throughput.enabled",
          false);

  private static final int MAX_NAME_LENGTH = 64;

  /** Refuses a number of brokers that MSK cannot spread evenly over the subnets. */
  void checkBrokers() {
    int zones = choices.subnetIds().size();
    if (!place.adopted() && spec.brokers() != null && spec.brokers() % zones != 0) {
      throw Failure.invalid(
          "spec.brokers",
          "must be a multiple of " + zones + ", the number of subnets",
          "Fix the spec.");
    }
  }

  /**
   * The stack with the log group's name that the state has. Nothing else shows that name once the
   * cluster has gone.
   *
   * @param state gives the attributes at an address
   */
  ClusterStack keeping(Function<String, JsonNode> state) {
    var group = state.apply(logGroup().address()).path("name").asText("");
    return new ClusterStack(spec, place, admin, choices.loggingTo(group, place));
  }

  /** The id that the state has for the key of the SCRAM secrets, while the spec needs that key. */
  Optional<String> keyIdIn(Function<String, JsonNode> state) {
    return Optional.ofNullable(state.apply(key().address()).path("id").textValue())
        .filter(_ -> admin != null);
  }

  /** The stack with the choices that an existing cluster shows. */
  ClusterStack fittedTo(JsonNode cluster) {
    return new ClusterStack(spec, place, admin, choices.fittedTo(cluster, place));
  }

  String version() {
    return choices.version(spec);
  }

  Stack stack() {
    return stack(configuration());
  }

  /**
   * The stack, which ignores the server properties if they differ from the current ones only in
   * layout. A new revision would restart every broker.
   */
  Stack stackKeeping(String presentProperties) {
    var same =
        ServerSettings.properties(presentProperties)
            .equals(ServerSettings.properties(serverProperties()));
    return stack(configuration().ignoring(same ? List.of("server_properties") : List.of()));
  }

  private Stack stack(Resource configuration) {
    var others = new ArrayList<Resource>();
    if (!place.keeps("serverProperties")) {
      others.add(configuration);
    }
    var groups = List.<Object>copyOf(AS_FOUND);
    if (!place.adopted()) {
      var firewall = SecurityGroup.of(place, "kafka", ports());
      others.add(firewall);
      groups = List.of(firewall.attribute("id"));
    }
    if (spec.logs()) {
      others.add(logGroup());
    }
    var cluster = cluster(groups, configuration);
    if (admin != null) {
      others.addAll(List.of(key(), alias()));
      others.addAll(
          new ScramSecret(
                  place,
                  place.name(),
                  ClusterOutputs.ADMIN,
                  cluster.attribute("arn"),
                  key().attribute("arn"))
              .resources(ClusterOutputs.ADMIN, admin, Block.EMPTY));
    }
    return new Stack(
        place.account().provider(),
        Lists.asList(cluster, others.toArray(Resource[]::new)),
        admin != null ? Map.of("keyArn", key().attribute("arn")) : Map.of(),
        Set.of(key().address(), logGroup().address()));
  }

  private Resource cluster(List<Object> securityGroups, Resource configuration) {
    var nodes =
        Block.of("instance_type", spec.instanceType())
            .and("client_subnets", subnets())
            .and("security_groups", securityGroups)
            .and(
                "storage_info",
                Block.of("ebs_storage_info", Block.of("volume_size", spec.storageGiB())));
    var logs =
        Block.of("enabled", spec.logs())
            .and("log_group", spec.logs() ? logGroup().attribute("name") : null);
    var arguments =
        place
            .tagged()
            .and("cluster_name", place.name())
            .and("kafka_version", version())
            .and("number_of_broker_nodes", requireNonNullElse(spec.brokers(), subnets().size()))
            .and("broker_node_group_info", nodes)
            .and(
                "configuration_info",
                place.keeps("serverProperties")
                    ? null
                    : Block.of("arn", configuration.attribute("arn"))
                        .and("revision", configuration.attribute("latest_revision")))
            .and(
                "encryption_info",
                Block.of("encryption_at_rest_kms_key_arn", spec.kmsKeyArn())
                    .and("encryption_in_transit", Block.of("client_broker", spec.transport())))
            .and(
                "client_authentication",
                Block.of("unauthenticated", uses(Authentication.None))
                    .and(
                        "sasl",
                        Block.of("iam", uses(Authentication.IAM))
                            .and("scram", uses(Authentication.SCRAM))))
            .and(
                "logging_info",
                place.keeps("logs")
                    ? null
                    : Block.of("broker_logs", Block.of("cloudwatch_logs", logs)));
    return place
        .keepingUnset(
            new Resource(
                "aws_msk_cluster",
                "this",
                KafkaClusterKind.OVERRIDES.addTo(arguments, spec, place, DEFAULTS)),
            "configuration_info enhanced_monitoring logging_info open_monitoring rebalancing")
        .ignoring(leftAsFound())
        .unreadByImport("timeouts")
        .holding(_ -> {})
        .slow()
        .foundBy(new ClusterLookups(place).cluster());
  }

  /** The arguments that an adopted cluster keeps, since the spec does not set them. */
  private List<String> leftAsFound() {
    if (!place.adopted()) {
      return List.of();
    }
    var names =
        Lists.newArrayList(
            "broker_node_group_info[0].client_subnets",
            "broker_node_group_info[0].security_groups",
            "client_authentication[0].tls",
            "logging_info[0].broker_logs[0].s3",
            "logging_info[0].broker_logs[0].firehose");
    if (place.history().keepsAsFound()) {
      names.addAll(
          List.of(
              "broker_node_group_info[0].az_distribution",
              "broker_node_group_info[0].connectivity_info"));
    }
    if (spec.brokers() == null) {
      names.add("number_of_broker_nodes");
    }
    return names;
  }

  private List<String> subnets() {
    return place.adopted() ? AS_FOUND : choices.subnetIds();
  }

  private List<Integer> ports() {
    var watched = spec.overrides() != null && spec.overrides().has("open_monitoring");
    var ports =
        Map.of(
            9092,
            spec.transport() != Transport.TLS,
            9094,
            spec.transport() != Transport.PLAINTEXT && uses(Authentication.None),
            9096,
            uses(Authentication.SCRAM),
            9098,
            uses(Authentication.IAM),
            11001,
            watched,
            11002,
            watched);
    return List.copyOf(Maps.filterValues(ports, open -> open).keySet());
  }

  /**
   * The MSK configuration. Each Kafka version has its own, so that an upgrade creates the new one
   * first. MSK cannot detach a cluster from its configuration, so a spec with no properties gets
   * one that sets a single property to MSK's default.
   */
  private Resource configuration() {
    var version = version().replace('.', '-');
    var name = configurationName();
    var arguments =
        Block.of("name", name)
            .and("region", place.region())
            .and("description", place.owner())
            .and("kafka_versions", List.of(version()))
            .and("server_properties", serverProperties());
    return new Resource("aws_msk_configuration", "v" + version, arguments)
        .ignoring(List.of("description", "kafka_versions"))
        .outlivingUsers()
        .foundBy(new ClusterLookups(place).configuration(name));
  }

  String configurationName() {
    return CloudNames.suffixed(place.name(), "-" + version().replace('.', '-'), MAX_NAME_LENGTH);
  }

  private String serverProperties() {
    var properties =
        spec.serverProperties().isEmpty()
            ? KafkaClusterKind.NO_PROPERTIES
            : spec.serverProperties();
    return Joiner.on('\n').withKeyValueSeparator('=').join(new TreeMap<>(properties)) + "\n";
  }

  private Resource logGroup() {
    var name = choices.logGroup(place);
    return new Resource(
            "aws_cloudwatch_log_group",
            "this",
            place.tagged().and("name", name).and("retention_in_days", spec.logRetentionDays()))
        .outlivingUsers()
        .foundBy(new ClusterLookups(place).logGroup(name));
  }

  /**
   * The KMS key for SCRAM secrets. MSK refuses a secret that is encrypted with an AWS managed key.
   */
  private Resource key() {
    return new Resource(
            "aws_kms_key",
            "scram",
            place
                .tagged()
                .and("description", "SCRAM secrets of " + place.name())
                .and("enable_key_rotation", true))
        .foundBy(new KeyLookups(place).onlyKey(aliasName()));
  }

  private Resource alias() {
    return new Resource(
            "aws_kms_alias",
            "scram",
            Block.of("name", aliasName())
                .and("region", place.region())
                .and("target_key_id", key().attribute("id")))
        .foundBy(new KeyLookups(place).alias(aliasName()));
  }

  private String aliasName() {
    return "alias/" + place.name() + "-msk-scram";
  }

  private boolean uses(Authentication method) {
    return KafkaClusterKind.uses(spec, method);
  }
}
