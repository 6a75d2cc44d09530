package dev.chandler.sandbox.elasticache;

import dev.chandler.sandbox.api.Api;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A group's nodes, as the API reports them. A single server stands in for all of them.
 *
 * @param shards the shard ids, such as {@code 0001}
 * @param zones the availability zone of each node in a shard, starting with the primary
 */
record NodeLayout(List<String> shards, List<String> zones) {
  private static final int MOST_REPLICAS = 5;

  /** AWS's default quota of nodes in one group. */
  private static final int MOST_NODES = 90;

  static final NodeLayout EMPTY = new NodeLayout(List.of(), List.of());

  int replicas() {
    return zones.size() - 1;
  }

  /** Returns a resized layout, which keeps existing nodes and spreads new ones over the zones. */
  NodeLayout resized(Api api, int shardCount, int replicas, List<String> availableZones) {
    if (shardCount < 1) {
      throw Refusals.invalid("The number of node groups must be at least 1");
    }
    if (replicas < 0 || replicas > MOST_REPLICAS) {
      throw Refusals.invalid("A node group must have a primary and between 0 and 5 replicas");
    }
    if ((long) shardCount * (replicas + 1) > MOST_NODES) {
      throw api.error(
          "NodeQuotaForCustomerExceededFault", "A group can have at most " + MOST_NODES + " nodes");
    }
    var unused =
        IntStream.iterate(1, i -> i + 1)
            .mapToObj("%04d"::formatted)
            .filter(id -> !shards.contains(id));
    return new NodeLayout(
        Stream.concat(shards.stream(), unused.limit(shardCount))
            .limit(shardCount)
            .sorted()
            .toList(),
        IntStream.rangeClosed(0, replicas)
            .mapToObj(
                i ->
                    i < zones.size() ? zones.get(i) : availableZones.get(i % availableZones.size()))
            .toList());
  }
}
