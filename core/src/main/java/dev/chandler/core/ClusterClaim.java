package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;

/**
 * A cluster's claim to an Account's resources. Each resource is tagged with the claim's text form.
 *
 * @param cluster the cluster's id
 * @param takenAt when the cluster last took the Account over, in seconds since the epoch; 0 if it
 *     never has
 */
public record ClusterClaim(String cluster, long takenAt) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static ClusterClaim parse(String text) {
    var parts = Splitter.on('@').splitToList(text);
    return new ClusterClaim(
        parts.getFirst(),
        parts.size() == 2 ? requireNonNullElse(Longs.tryParse(parts.getLast()), 0L) : 0);
  }

  /**
   * Whether this cluster must leave the other claim's resources alone. A cluster may change another
   * cluster's resources only if its own takeover is the later one.
   */
  public boolean yieldsTo(ClusterClaim other) {
    return !cluster.equals(other.cluster) && takenAt <= other.takenAt;
  }

  @JsonValue
  @Override
  public String toString() {
    return takenAt == 0 ? cluster : cluster + "@" + takenAt;
  }
}
