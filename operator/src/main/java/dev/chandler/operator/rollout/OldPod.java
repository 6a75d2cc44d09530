package dev.chandler.operator.rollout;

import dev.chandler.api.Annotations;
import dev.chandler.manifests.ObjectKey;
import java.util.Map;
import java.util.Optional;

/**
 * A pod that started before a Secret that it uses last changed.
 *
 * @param owner what makes it: the owner of its ReplicaSet, its own owner, or else the pod itself
 * @param workload the same, if it is of a kind that Chandler rolls
 */
public record OldPod(
    ObjectKey key, Map<String, String> annotations, ObjectKey owner, Optional<Workload> workload) {
  public boolean hasOptedOut() {
    return "false".equalsIgnoreCase(annotations.get(Annotations.ROLL))
        || workload.filter(Workload::hasOptedOut).isPresent();
  }

  /** Whether it will be replaced with no one's help. */
  public boolean isBeingRolled() {
    return workload.filter(it -> !it.hasOptedOut() && !it.isHeld()).isPresent();
  }
}
