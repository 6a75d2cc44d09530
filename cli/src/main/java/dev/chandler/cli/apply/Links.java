package dev.chandler.cli.apply;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Streams;
import dev.chandler.api.ChandlerObject;
import dev.chandler.cli.links.SpecLink;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.operator.wiring.PodTemplate;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * One object's place in the graph from pods to cloud resources.
 *
 * @param pods a workload's pods, each with its phase
 * @param uses the objects that this object refers to
 * @param usedBy the objects and workloads that refer to this object
 * @param resources the ARNs of the object's cloud resources
 */
record Links(List<String> pods, List<Link> uses, List<Link> usedBy, List<String> resources) {
  static final Links NONE = new Links(List.of(), List.of(), List.of(), List.of());

  /**
   * Finds the links that an object itself tells of.
   *
   * @param podOwners the object itself, or its ReplicaSets
   * @param pods all candidate pods, of any workload
   */
  static Links of(
      ObjectKey key, HasMetadata object, List<? extends HasMetadata> podOwners, List<Pod> pods) {
    if (object instanceof ChandlerObject<?> ours) {
      var status = ours.status();
      return new Links(
          List.of(),
          merged(
              inSpec(AllKinds.OFFLINE.get(ours.getKind()), ours, key.namespace()),
              inStatus(status.uses(), key.namespace())),
          inStatus(status.usedBy(), key.namespace()),
          status.resources());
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
                    uses(template, key.namespace()),
                    List.of(),
                    List.of()))
        .orElse(NONE);
  }

  /** Whether this is an Account or a Preset, which nearly every object uses. */
  static boolean isSetting(ObjectKey key) {
    return key.namespace().isEmpty() && List.of("Account", "Preset").contains(key.kind());
  }

  /** Adds the users that were listed. They tell more than this object's status does of them. */
  Links alsoUsedBy(List<Link> listed) {
    var all = merged(listed, usedBy).stream().sorted(Comparator.comparing(Link::title)).toList();
    return new Links(pods, uses, all, resources);
  }

  /** Keeps the first link to each object. */
  private static List<Link> merged(List<Link> first, List<Link> second) {
    var links = new LinkedHashMap<ObjectKey, Link>();
    Iterables.concat(first, second).forEach(it -> links.putIfAbsent(it.other(), it));
    return List.copyOf(links.values());
  }

  private static List<Link> inStatus(List<String> entries, String home) {
    return entries.stream().flatMap(it -> Link.parse(it, home).stream()).toList();
  }

  private static <S> List<Link> inSpec(KindType<S, ?> kind, ChandlerObject<?> object, String home) {
    if (object.getSpec() == null) {
      return List.of();
    }
    try {
      var spec = kind.specType().cast(object.getSpec());
      var meanings = LinkedHashMultimap.<ObjectKey, String>create();
      SpecLink.in(spec)
          .forEach(it -> meanings.put(AllKinds.OFFLINE.key(it.target(), home), it.meaning()));
      return kind.logic().references(spec).stream()
          .map(it -> AllKinds.OFFLINE.key(it, home))
          .map(it -> new Link(it, home, List.copyOf(meanings.get(it)), false))
          .toList();
    } catch (RuntimeException invalidSpec) {
      // A kind's logic expects a valid spec. The object's row says what is wrong with this one.
      return List.of();
    }
  }

  private static List<Link> uses(PodTemplate template, String home) {
    try {
      return PodBindingRequest.of(template.pod(), home).uses().stream()
          .map(it -> it.keyIn(home))
          .distinct()
          .map(it -> Link.to(it, home))
          .toList();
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
            uses.stream().map(it -> "uses " + it.line()),
            usedBy.stream().map(it -> "used by " + it.line()),
            resources.stream())
        .toList();
  }
}
