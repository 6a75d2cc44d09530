package dev.chandler.aws.cache;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.CacheSpec;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.ActualSpec;
import java.util.List;
import java.util.Map;

/** A cache is paid for by the node, and each shard has a primary and its replicas. */
record CacheSizing() implements Sizing<CacheSpec> {
  private static final long USUAL_MAX_NODES = 30;

  @Override
  public Map<String, Object> actualFields(
      CacheSpec spec, Map<Reference, Outputs> references, Outputs proven) {
    var region = ActualSpec.regionOf(spec, references, proven).orElse("");
    return Map.of(
        "nodeType", requireNonNullElse(spec.nodeType(), CacheStack.DEFAULT_TYPE.in(region)));
  }

  @Override
  public List<Amount> amounts(CacheSpec spec) {
    return List.of(
        new Amount(
            "nodes",
            spec.shards() * (1L + spec.replicas()),
            List.of(spec.shards() > 1 ? "shards" : "replicas"),
            USUAL_MAX_NODES,
            null));
  }
}
