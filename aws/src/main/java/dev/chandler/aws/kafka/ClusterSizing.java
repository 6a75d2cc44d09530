package dev.chandler.aws.kafka;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.KafkaClusterSpec;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.ActualSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A cluster's storage never shrinks, and it keeps its brokers if the spec stops saying how many.
 */
record ClusterSizing() implements Sizing<KafkaClusterSpec> {
  private static final String BROKERS = "brokers";
  private static final String STORAGE = "storageGiB";
  private static final long USUAL_MAX_BROKERS = 30;
  private static final long USUAL_MAX_GIB = 16_384;

  /** What a cluster has, among its outputs. Each is 0 while it is not known. */
  private record Running(int brokerCount, int allocatedGiB) {}

  static Outputs outputsOf(JsonNode cluster) {
    return Outputs.of(
        new Running(
            cluster.path("numberOfBrokerNodes").asInt(),
            cluster.at("/brokerNodeGroupInfo/storageInfo/ebsStorageInfo/volumeSize").asInt()));
  }

  @Override
  public Map<String, Object> actualFields(
      KafkaClusterSpec spec, Map<Reference, Outputs> references, Outputs proven) {
    var running = proven.as(Running.class);
    var region = ActualSpec.regionOf(spec, references, proven).orElse("");
    int most = ClusterChoices.mostSubnetsIn(region);
    int subnets =
        Optional.ofNullable(references.get(CloudAccount.of(spec)))
            .flatMap(it -> it.as(CloudAccount.class).networkIn(region))
            .map(it -> Math.min(it.subnetIds().size(), most))
            .orElse(most);
    return Map.of(
        BROKERS,
        requireNonNullElse(
            spec.brokers(), running.brokerCount() > 0 ? running.brokerCount() : subnets),
        STORAGE,
        Math.max(spec.storageGiB(), running.allocatedGiB()));
  }

  /** The field {@code storageGiB} is that of each broker, and the amount is that of them all. */
  @Override
  public List<Amount> amounts(KafkaClusterSpec spec) {
    long brokers = requireNonNullElse(spec.brokers(), 0);
    return List.of(
        new Amount(BROKERS, brokers, List.of(BROKERS), USUAL_MAX_BROKERS, null),
        new Amount(STORAGE, brokers * spec.storageGiB(), List.of(STORAGE), USUAL_MAX_GIB, null));
  }
}
