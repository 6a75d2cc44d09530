package dev.chandler.operator.shard;

import dev.chandler.api.Api;
import io.fabric8.kubernetes.api.model.Namespace;

/**
 * Which shard should serve a namespace, and which shard does. The main Deployment is the shard with
 * the empty name.
 *
 * @param wanted the shard in the namespace's label
 * @param holder the shard in the namespace's annotation, which only Chandler's operators write
 */
public record ShardAssignment(String wanted, String holder) {
  public static final String MAIN = "";
  public static final String LABEL = Api.GROUP + "/shard";
  public static final String SERVED_BY = Api.GROUP + "/served-by";

  public static ShardAssignment of(Namespace namespace) {
    var metadata = namespace.getMetadata();
    return new ShardAssignment(
        metadata.getLabels().getOrDefault(LABEL, MAIN),
        metadata.getAnnotations().getOrDefault(SERVED_BY, MAIN));
  }

  /** The name of a shard's Deployment, and of its Lease. */
  public static String deployment(String shard) {
    return shard.equals(MAIN) ? "chandler" : "chandler-" + shard;
  }

  boolean isSettledOn(String shard) {
    return wanted.equals(shard) && holder.equals(shard);
  }

  /**
   * Returns the shard that should hold the namespace next. A namespace never moves to a labelled
   * shard that has no leader, and returns to the main shard if its holder has had no leader for a
   * while.
   */
  String destination(ShardLeaders leaders) {
    if (leaders.isLed(wanted)) {
      return wanted;
    }
    return leaders.isAbandoned(holder) ? MAIN : holder;
  }
}
