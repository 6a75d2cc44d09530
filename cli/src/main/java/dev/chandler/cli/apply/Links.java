package dev.chandler.cli.apply;

import com.google.common.collect.Streams;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.operator.wiring.PodTemplate;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.stream.Stream;

/**
 * One object's place in the graph from pods to cloud resources.
 *
 * @param pods a workload's pods, each with its phase
 * @param uses the objects that this object refers to, as {@code Kind name}
 * @param resources the ARNs of the object's cloud resources
 */
record Links(List<String> pods, List<String> uses, List<String> resources) {
  static final Links NONE = new Links(List.of(), List.of(), List.of());

  /**
   * Finds an object's links.
   *
   * @param podOwners the object itself, or its ReplicaSets
   * @param pods all candidate pods, of any workload
   */
  static Links of(HasMetadata object, List<? extends HasMetadata> podOwners, List<Pod> pods) {
    if (object instanceof ChandlerObject<?> ours) {
      var kind = AllKinds.OFFLINE.get(ours.getKind());
      return new Links(List.of(), references(kind, ours), ours.status().resources());
    }
    var tree = Trees.of(object);
    return PodTemplate.of(tree)
        .filter(PodTemplate::isWired)
        .map(
            template ->
                new Links(
                    pods.stream()
                        .filter(it -> podOwners.stream().anyMatch(owner -> isOf(it, owner)))
                        .map(Links::describe)
                        .toList(),
                    uses(template),
                    List.of()))
        .orElse(NONE);
  }

  private static <S> List<String> references(KindType<S, ?> kind, ChandlerObject<?> object) {
    return Stream.ofNullable(object.getSpec())
        .flatMap(spec -> kind.logic().references(kind.specType().cast(spec)).stream())
        .map(Reference::toString)
        .distinct()
        .toList();
  }

  private static List<String> uses(PodTemplate template) {
    try {
      return PodBindingRequest.of(template.pod()).uses().stream().map(Object::toString).toList();
    } catch (PodBindingRequest.Invalid shownInItsRow) {
      return List.of();
    }
  }

  /**
   * Whether a pod belongs to a workload. A Deployment's ReplicaSets are named after the Deployment
   * and the hash of their pod template.
   */
  private static boolean isOf(Pod pod, HasMetadata workload) {
    var key = ObjectKey.of(workload);
    var owner =
        workload instanceof Deployment
            ? "ReplicaSet "
                + key.name()
                + "-"
                + pod.getMetadata().getLabels().get("pod-template-hash")
            : key.kind() + " " + key.name();
    return pod.getMetadata().getNamespace().equals(key.namespace())
        && pod.getMetadata().getOwnerReferences().stream()
            .anyMatch(it -> owner.equals(it.getKind() + " " + it.getName()));
  }

  private static String describe(Pod pod) {
    var phase = pod.getSpec().getSchedulingGates().isEmpty() ? pod.getStatus().getPhase() : "Gated";
    return pod.getMetadata().getName() + ": " + (pod.isMarkedForDeletion() ? "Terminating" : phase);
  }

  /** Returns a line for each link, to show as the branches of a tree. */
  List<String> lines() {
    return Streams.concat(
            pods.stream().map(it -> "pod " + it),
            uses.stream().map(it -> "uses " + it),
            resources.stream())
        .toList();
  }
}
