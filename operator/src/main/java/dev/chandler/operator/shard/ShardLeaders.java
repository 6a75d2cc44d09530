package dev.chandler.operator.shard;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Strings;
import dev.chandler.api.Api;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;

/**
 * Which shards had a leader at one moment.
 *
 * @param ends when each Lease expires or was released, by the Lease's name
 */
public record ShardLeaders(Map<String, Instant> ends, Instant now) {
  /**
   * How long a shard may have no leader before it loses its namespaces. This is well below the
   * minimum time that renewed credentials have left.
   */
  private static final Duration ABANDONED = Duration.ofMinutes(2);

  public static ShardLeaders read(KubernetesClient client, InstantSource clock) {
    var now = clock.instant();
    return new ShardLeaders(
        client.leases().inNamespace(Api.NAMESPACE).list().getItems().stream()
            .collect(toMap(it -> it.getMetadata().getName(), ShardLeaders::end)),
        now);
  }

  private static Instant end(Lease lease) {
    var spec = lease.getSpec();
    if (spec == null || spec.getRenewTime() == null) {
      return Instant.EPOCH;
    }
    return spec.getRenewTime()
        .toInstant()
        .plusSeconds(
            Strings.isNullOrEmpty(spec.getHolderIdentity())
                ? 0
                : requireNonNullElse(spec.getLeaseDurationSeconds(), 0));
  }

  public boolean isLed(String shard) {
    return endOf(shard).isAfter(now);
  }

  boolean isAbandoned(String shard) {
    return endOf(shard).plus(ABANDONED).isBefore(now);
  }

  private Instant endOf(String shard) {
    return ends.getOrDefault(ShardAssignment.deployment(shard), Instant.EPOCH);
  }
}
