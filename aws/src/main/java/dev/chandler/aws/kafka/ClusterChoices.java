package dev.chandler.aws.kafka;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.KafkaClusterSpec;
import dev.chandler.aws.Placement;
import dev.chandler.core.Outputs;
import java.util.List;

/**
 * What Chandler chose for a cluster when it created it, and must not choose differently later. The
 * choices are among the cluster's outputs, and are checked against the cloud before each plan, so a
 * lost Ledger changes none of them.
 *
 * @param kraft whether a spec with no version means KRaft, and not ZooKeeper
 * @param vendedLogs whether the log group is under {@code /aws/vendedlogs/}. Any other name takes
 *     room in a small policy that the whole region shares.
 */
record ClusterChoices(boolean kraft, boolean vendedLogs, List<String> subnetIds) {
  static final String KRAFT = ".kraft";

  private static final String VERSION = "3.9.x";
  private static final String VENDED = "/aws/vendedlogs/";

  ClusterChoices {
    subnetIds = requireNonNullElse(subnetIds, List.of());
  }

  static ClusterChoices of(KafkaClusterSpec spec, Placement place, Outputs proven) {
    var last =
        proven.values().isEmpty()
            ? new ClusterChoices(offersKraft(spec), true, List.of())
            : proven.as(ClusterChoices.class);
    return new ClusterChoices(last.kraft, last.vendedLogs, subnets(place, last.subnetIds));
  }

  static boolean offersKraft(KafkaClusterSpec spec) {
    return !spec.instanceType().startsWith("kafka.t3.");
  }

  /**
   * The choices that an existing cluster shows. A cluster that logs nowhere shows nothing about its
   * log group.
   */
  ClusterChoices fittedTo(JsonNode cluster, Placement place) {
    var group = cluster.at("/loggingInfo/brokerLogs/cloudWatchLogs/logGroup").asText("");
    return new ClusterChoices(
        cluster.at("/currentBrokerSoftwareInfo/kafkaVersion").asText().endsWith(KRAFT),
        loggingTo(group, place).vendedLogs,
        subnets(
            place,
            cluster
                .at("/brokerNodeGroupInfo/clientSubnets")
                .valueStream()
                .map(JsonNode::asText)
                .toList()));
  }

  /** The choices that give this log group's name, if it is one that Chandler would give. */
  ClusterChoices loggingTo(String group, Placement place) {
    var plain = plainLogGroup(place);
    return new ClusterChoices(
        kraft, group.equals(VENDED + plain) || (vendedLogs && !group.equals(plain)), subnetIds);
  }

  String version(KafkaClusterSpec spec) {
    return requireNonNullElse(spec.version(), kraft ? VERSION + KRAFT : VERSION);
  }

  String logGroup(Placement place) {
    return (vendedLogs ? VENDED : "") + plainLogGroup(place);
  }

  private static String plainLogGroup(Placement place) {
    return place.name() + "-msk-broker-logs";
  }

  /**
   * The subnets in use while the Account still lists them all, since a change replaces the cluster.
   * Otherwise the Account's first three, or two in us-west-1, where MSK takes no more.
   */
  private static List<String> subnets(Placement place, List<String> inUse) {
    if (place.adopted()) {
      return List.of();
    }
    var offered = place.network().subnetIds();
    return !inUse.isEmpty() && offered.containsAll(inUse)
        ? offered.stream().filter(inUse::contains).toList()
        : offered.stream().limit(mostSubnetsIn(place.region())).toList();
  }

  static int mostSubnetsIn(String region) {
    return region.equals("us-west-1") ? 2 : 3;
  }
}
