package dev.chandler.sandbox.msk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.msk.Cluster.State;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;

/** Updates to a cluster. Each is a cluster operation, and only one can run at a time. */
record Updates(ServiceContext surroundings, Clusters clusters, Configurations configurations) {
  private static final int LEAST_GROWTH_GIB = 10;
  private static final int MOST_GIB = 16_384;

  /** Starts an update. Returns empty if the action is not a cluster update. */
  Optional<JsonNode> start(String action, Scope scope, ObjectNode input) throws IOException {
    Change change =
        switch (action) {
          case "UpdateBrokerCount" ->
              it -> it.resize(input.path("TargetNumberOfBrokerNodes").asInt());
          case "UpdateBrokerType" ->
              it -> ClusterSettings.setBrokerType(it, input.path("TargetInstanceType").asText());
          case "UpdateBrokerStorage" ->
              it -> brokerStorage(it, input.path("TargetBrokerEBSVolumeInfo"));
          case "UpdateStorage" -> it -> storage(it, input);
          case "UpdateMonitoring" ->
              it -> new ClusterSettings(surroundings.moto()).setMonitoring(it, input);
          case "UpdateSecurity" -> it -> security(it, input);
          case "UpdateClusterConfiguration" ->
              it -> configurations.apply(input.path("ConfigurationInfo"), it);
          case "UpdateClusterKafkaVersion" -> it -> upgrade(it, input);
          default -> null;
        };
    return change == null ? Optional.empty() : Optional.of(start(action, scope, input, change));
  }

  private interface Change {
    void make(Cluster cluster) throws IOException;
  }

  private JsonNode start(String action, Scope scope, JsonNode input, Change change)
      throws IOException {
    var cluster = clusters.get(scope, input);
    cluster.requireActive();
    cluster.requireVersion(input.path("CurrentVersion").asText());
    var before = cluster.info().toString();
    change.make(cluster);
    Errors.require(
        !cluster.info().toString().equals(before),
        "The request does not include any updates to the cluster. Verify the request, then try again.");
    var arn = cluster.arn().replace(":cluster/", ":cluster-operation/") + "/" + UUID.randomUUID();
    cluster
        .operations()
        .add(
            Trees.object()
                .put("ClusterArn", cluster.arn())
                .put("OperationArn", arn)
                .put(
                    "OperationType", CaseFormat.UPPER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, action))
                .put("OperationState", "UPDATE_IN_PROGRESS")
                .put("CreationTime", surroundings.clock().instant().toString()));
    cluster.info().put("ActiveOperationArn", arn);
    cluster.renewVersion();
    clusters.begin(cluster, State.UPDATING);
    return Trees.object().put("ClusterArn", cluster.arn()).put("ClusterOperationArn", arn);
  }

  JsonNode describeOperation(Scope scope, JsonNode input) {
    var arn = input.path("ClusterOperationArn").asText();
    var cluster =
        clusters.get(
            scope, arn.replace(":cluster-operation/", ":cluster/").replaceFirst("/[^/]*$", ""));
    var operation =
        cluster.operations().stream()
            .filter(it -> it.path("OperationArn").asText().equals(arn))
            .findFirst()
            .orElseThrow(() -> Errors.notFound(arn));
    if (!operation.has("EndTime")) {
      clusters.seen(cluster);
    }
    return Trees.object().set("ClusterOperationInfo", operation);
  }

  JsonNode listOperations(Scope scope, JsonNode input) {
    return Page.byNextToken(
        input, "ClusterOperationInfoList", clusters.get(scope, input).operations().reversed());
  }

  private void upgrade(Cluster cluster, JsonNode input) {
    var target = input.path("TargetKafkaVersion").asText();
    KafkaVersions.checkUpgrade(cluster.kafkaVersion(), target);
    cluster.software().put("KafkaVersion", target);
    if (input.has("ConfigurationInfo")) {
      configurations.apply(input.path("ConfigurationInfo"), cluster);
    }
  }

  private static void security(Cluster cluster, JsonNode input) {
    Errors.require(
        input.at("/EncryptionInfo/EncryptionAtRest").isMissingNode()
            && input.at("/EncryptionInfo/EncryptionInTransit/InCluster").isMissingNode(),
        "Encryption at rest and between brokers cannot be updated.");
    ClusterSettings.setSecurity(cluster, input);
  }

  private static void brokerStorage(Cluster cluster, JsonNode targets) {
    Errors.require(
        targets.size() == 1 && targets.at("/0/KafkaBrokerNodeId").asText().equalsIgnoreCase("All"),
        "Storage can be updated only for all brokers together.");
    storage(cluster, targets.path(0));
  }

  private static void storage(Cluster cluster, JsonNode target) {
    int size = cluster.volume().path("VolumeSize").asInt();
    int wanted = target.path("VolumeSizeGB").asInt(size);
    Errors.require(
        wanted == size || (wanted >= size + LEAST_GROWTH_GIB && wanted <= MOST_GIB),
        "To update storage, you must increase it by at least %d GiB, to at most %d GiB."
            .formatted(LEAST_GROWTH_GIB, MOST_GIB));
    cluster.volume().put("VolumeSize", wanted);
    if (target.has("ProvisionedThroughput")) {
      cluster.volume().set("ProvisionedThroughput", target.path("ProvisionedThroughput"));
    }
    var mode = cluster.info().path("StorageMode").asText();
    var wantedMode = target.path("StorageMode").asText(mode);
    Errors.require(
        wantedMode.equals(mode) || wantedMode.equals("TIERED"),
        "Tiered storage cannot be turned off.");
    cluster.info().put("StorageMode", wantedMode);
  }
}
