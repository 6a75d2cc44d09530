package dev.chandler.operator.shard;

import dev.chandler.api.Api;
import io.fabric8.kubernetes.api.model.Namespace;

/**
 * Where a namespace is asked to be, and where it is. The main Deployment is the shard with no name.
 *
 * @param wanted by its label
 * @param holder by its annotation, which only operators write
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

  /** It never goes to a shard with no leader, and is not left with one for long. */
  String destination(ShardLeaders leaders) {
    if (leaders.isLed(wanted)) {
      return wanted;
    }
    return leaders.isAbandoned(holder) ? MAIN : holder;
  }
}
