package dev.chandler.aws.kafka;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.NamedLookup;
import dev.chandler.aws.Placement;
import dev.chandler.aws.ServerSettings;
import dev.chandler.aws.Tags;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import software.amazon.awssdk.core.exception.SdkException;

/** Reads an MSK cluster, and looks up its supporting resources. */
record ClusterLookups(Placement place) {
  static Map<String, String> tags(JsonNode cluster) {
    return cluster
        .path("tags")
        .propertyStream()
        .collect(toMap(Map.Entry::getKey, it -> it.getValue().asText()));
  }

  /**
   * The cluster, if it exists.
   *
   * @throws Failure while AWS is changing the cluster
   */
  Optional<JsonNode> settled() {
    var cluster =
        AwsErrors.unlessAbsent(
            "reading cluster " + place.name(),
            () -> place.aws().msk(place.connection()).cluster(place.name()));
    cluster
        .map(it -> it.path("state").asText())
        .filter(it -> !it.equals("ACTIVE") && !it.equals("FAILED"))
        .ifPresent(
            state -> {
              throw Failure.inProgress("Cluster " + place.name() + " is " + state);
            });
    return cluster;
  }

  /** Like {@link #settled}, but only if the cluster is this object's. */
  Optional<JsonNode> own() {
    return settled().filter(it -> place.claims(tags(it)));
  }

  static boolean hasFailed(JsonNode cluster) {
    return cluster.path("state").asText().equals("FAILED");
  }

  /** A sentence with the cause that MSK gives for a failed cluster. */
  String failure(JsonNode cluster) {
    return "Cluster "
        + place.name()
        + " has failed: "
        + cluster.at("/stateInfo/message").asText("MSK gives no cause");
  }

  /**
   * The cluster's current settings, as fields of a spec. {@code logs} is false, so that its
   * existing log delivery is left alone.
   *
   * @param needsProperties whether the spec has properties, which must be compared with these
   */
  Optional<JsonNode> asSpec(boolean needsProperties) {
    return settled()
        .map(
            cluster -> {
              var spec =
                  JsonNodeFactory.instance
                      .objectNode()
                      .put(
                          "version", cluster.at("/currentBrokerSoftwareInfo/kafkaVersion").asText())
                      .put("instanceType", cluster.at("/brokerNodeGroupInfo/instanceType").asText())
                      .put(
                          "storageGiB",
                          cluster
                              .at("/brokerNodeGroupInfo/storageInfo/ebsStorageInfo/volumeSize")
                              .asInt())
                      .put(
                          "transport",
                          cluster
                              .at("/encryptionInfo/encryptionInTransit/clientBroker")
                              .asText("TLS"))
                      .put("logs", false);
              authentication(cluster).forEach(spec.putArray("authentication")::add);
              var overrides = spec.putObject("overrides");
              overrides
                  .withObject("/encryption_info/encryption_in_transit")
                  .put(
                      "in_cluster",
                      cluster.at("/encryptionInfo/encryptionInTransit/inCluster").asBoolean(true));
              var throughput =
                  cluster.at(
                      "/brokerNodeGroupInfo/storageInfo/ebsStorageInfo/provisionedThroughput");
              if (throughput.path("enabled").asBoolean()) {
                overrides
                    .withObject(
                        "/broker_node_group_info/storage_info/ebs_storage_info/provisioned_throughput")
                    .put("enabled", true)
                    .put("volume_throughput", throughput.path("volumeThroughput").asInt());
              }
              properties(cluster.path("currentBrokerSoftwareInfo"), needsProperties)
                  .forEach(spec.putObject("serverProperties")::put);
              return spec;
            });
  }

  /** How the cluster lets clients log in, as a spec names that. */
  static Set<String> authentication(JsonNode cluster) {
    var logins = cluster.path("clientAuthentication");
    var methods = new TreeSet<String>();
    Map.of("IAM", "/sasl/iam", "SCRAM", "/sasl/scram", "None", "/unauthenticated")
        .forEach(
            (method, path) -> {
              if (logins.at(path + "/enabled").asBoolean()) {
                methods.add(method);
              }
            });
    if (methods.isEmpty() && !logins.at("/tls/enabled").asBoolean()) {
      methods.add("None");
    }
    return methods;
  }

  /**
   * The cluster's server properties. Empty if the Account's role may not read the configuration,
   * which the cluster then keeps.
   *
   * @throws Failure if they are needed and may not be read, since a new configuration would restart
   *     the brokers even if it had the same ones
   */
  private Map<String, String> properties(JsonNode software, boolean areNeeded) {
    if (!software.hasNonNull("configurationArn")) {
      return Map.of();
    }
    try {
      return ServerSettings.properties(
          place
              .aws()
              .msk(place.connection())
              .serverProperties(
                  software.path("configurationArn").asText(),
                  software.path("configurationRevision").asText()));
    } catch (SdkException e) {
      if (AwsErrors.isDenial(e) && areNeeded) {
        throw Failure.permanent(
            Reason.CannotAdopt,
            "The Account's role may not read "
                + software.path("configurationArn").asText()
                + ", so Chandler cannot tell whether it has spec.serverProperties",
            "Allow it kafka:DescribeConfigurationRevision there, or remove spec.serverProperties to keep the configuration as it is.");
      }
      if (AwsErrors.isDenial(e)) {
        return Map.of();
      }
      throw AwsErrors.triage("reading the configuration of " + place.name(), e);
    }
  }

  NamedLookup cluster() {
    return new NamedLookup(
        place,
        place.name(),
        "cluster_name",
        aws ->
            aws.msk(place.connection())
                .cluster(place.name())
                .map(it -> new NamedLookup.Seen(it.path("clusterArn").asText(), tags(it))));
  }

  /**
   * Looks up a configuration. A configuration cannot have tags, so its description names its owner.
   */
  NamedLookup configuration(String name) {
    return new NamedLookup(
        place,
        name,
        "name",
        aws ->
            aws.msk(place.connection())
                .configuration(name)
                .map(
                    it -> {
                      var written = it.path("description").asText("");
                      // A description is never changed, and the cluster may have moved since.
                      var description =
                          Address.isPath(written)
                                  && !written.equals(place.owner())
                                  && own().filter(cluster -> place.owns(tags(cluster))).isPresent()
                              ? place.owner()
                              : written;
                      return new NamedLookup.Seen(
                          it.path("arn").asText(),
                          Address.isPath(description) ? Map.of(Tags.OWNER, description) : Map.of());
                    }));
  }

  NamedLookup logGroup(String name) {
    return new NamedLookup(
        place,
        name,
        "name",
        aws -> {
          var logs = aws.logs(place.connection());
          return logs
              .describeLogGroupsPaginator(request -> request.logGroupNamePrefix(name))
              .logGroups()
              .stream()
              .filter(it -> it.logGroupName().equals(name))
              .findFirst()
              .map(
                  _ ->
                      new NamedLookup.Seen(
                          name,
                          logs.listTagsForResource(
                                  request ->
                                      request.resourceArn(place.arn("logs", "log-group:" + name)))
                              .tags()));
        });
  }

  /**
   * Refuses a key that someone has scheduled for deletion. The provider would take it for gone and
   * create another, which cannot decrypt the users' secrets.
   */
  void requireKeyIsKept(String id) {
    var kms = place.aws().kms(place.connection());
    AwsErrors.unlessAbsent(
            "reading key " + id, () -> Optional.of(kms.describeKey(it -> it.keyId(id))))
        .filter(it -> it.keyMetadata().deletionDate() != null)
        .ifPresent(
            _ -> {
              throw Failure.permanent(
                  Reason.CloudRefused,
                  "KMS key " + id + " is scheduled for deletion, and the users' secrets need it",
                  "Run aws kms cancel-key-deletion --key-id "
                      + id
                      + ", and then chandler reconcile.");
            });
  }
}
