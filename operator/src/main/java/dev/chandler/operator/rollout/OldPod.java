package dev.chandler.operator.rollout;

import dev.chandler.api.Annotations;
import dev.chandler.manifests.ObjectKey;
import java.util.Map;
import java.util.Optional;

/**
 * A pod that started before the last change to a Secret that it uses.
 *
 * @param owner the owner of the pod's ReplicaSet, or else the pod's own owner, or else the pod
 *     itself
 * @param workload that owner, if it is of a kind that Chandler rolls
 */
public record OldPod(
    ObjectKey key, Map<String, String> annotations, ObjectKey owner, Optional<Workload> workload) {
  public boolean hasOptedOut() {
    return "false".equalsIgnoreCase(annotations.get(Annotations.ROLL))
        || workload.filter(Workload::hasOptedOut).isPresent();
  }

  /** Whether the pod will be replaced without anyone having to act. */
  public boolean isBeingRolled() {
    return workload.filter(it -> !it.hasOptedOut() && !it.isHeld()).isPresent();
  }
}
