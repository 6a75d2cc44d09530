package dev.chandler.cli.apply;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.rollout.OldPods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A workload that is known only by its ReplicaSets: an Argo Rollout, any other owner but a
 * Deployment, or a ReplicaSet that has none.
 */
record ReplicaSetOwner(ObjectKey key, List<ReplicaSet> sets) {
  static List<ReplicaSetOwner> among(List<? extends HasMetadata> objects) {
    return objects.stream()
        .filter(ReplicaSet.class::isInstance)
        .map(ReplicaSet.class::cast)
        .filter(
            it ->
                it.getSpec() != null
                    && OldPods.controllerOf(it)
                        .filter(owner -> StatusCollector.isBuiltIn(owner, "Deployment"))
                        .isEmpty())
        .collect(groupingBy(ReplicaSetOwner::ownerOf))
        .entrySet()
        .stream()
        .map(it -> new ReplicaSetOwner(it.getKey(), it.getValue()))
        .toList();
  }

  private static ObjectKey ownerOf(ReplicaSet set) {
    var own = ObjectKey.of(set);
    return OldPods.controllerOf(set)
        .map(it -> new ObjectKey(it.getKind(), own.namespace(), it.getName()))
        .orElse(own);
  }

  /**
   * Returns the newest ReplicaSet that has pods, with the replica counts of all the ReplicaSets
   * added up.
   */
  ReplicaSet whole() {
    var newest =
        Collections.max(
            sets,
            Comparator.<ReplicaSet, Boolean>comparing(it -> wanted(it) > 0)
                .thenComparing(it -> it.getMetadata().getCreationTimestamp()));
    return newest
        .edit()
        .editSpec()
        .withReplicas(sets.stream().mapToInt(ReplicaSetOwner::wanted).sum())
        .endSpec()
        .editOrNewStatus()
        .withReadyReplicas(sets.stream().mapToInt(ReplicaSetOwner::ready).sum())
        .endStatus()
        .build();
  }

  private static int wanted(ReplicaSet set) {
    return requireNonNullElse(set.getSpec().getReplicas(), 1);
  }

  private static int ready(ReplicaSet set) {
    return set.getStatus() == null ? 0 : requireNonNullElse(set.getStatus().getReadyReplicas(), 0);
  }
}
