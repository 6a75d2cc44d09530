package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out which data is lost when an object is deleted or changed. It caches its reads, so create
 * one for each plan.
 */
public final class DataLoss {
  private static final Set<String> STORES =
      Set.of("PersistentVolumeClaim", "PersistentVolume", "Namespace");
  private static final String RECLAIM_POLICY = "/spec/persistentVolumeReclaimPolicy";

  private final Kube kube;
  private final Map<String, Set<String>> claimOwners = new HashMap<>();

  public DataLoss(Kube kube) {
    this.kube = kube;
  }

  /** Whether deleting the object deletes data, judging by the object alone. */
  public static boolean holdsData(JsonNode object) {
    var id = ObjectId.of(object);
    return id.isCrd()
        || (id.group().isEmpty() && STORES.contains(id.kind()))
        || (id.group().equals("snapshot.storage.k8s.io") && id.kind().equals("VolumeSnapshot"))
        || StatefulSet.of(object).filter(it -> it.deletesClaims("whenDeleted")).isPresent()
        // By convention, kinds that stand for an external resource have this field. An Identity's
        // role holds no data.
        || (object.at("/spec/deletionPolicy").asText().equals("Delete")
            && !id.kind().equals("Identity"));
  }

  /** Whether the object is a volume or a PVC, or a StatefulSet whose PVCs are deleted with it. */
  public static boolean isVolume(JsonNode object) {
    return ObjectId.of(object).kind().startsWith("PersistentVolume")
        || StatefulSet.of(object).filter(it -> it.deletesClaims("whenDeleted")).isPresent();
  }

  /** Whether recreating a deleted object would bring it back without its data. */
  public boolean comesBackEmpty(JsonNode object) {
    return isVolume(object)
        && StatefulSet.of(object)
            .map(set -> set.claims(_ -> true).stream().anyMatch(it -> kube.get(it).isEmpty()))
            .orElse(true);
  }

  /** Whether deleting the object deletes data, either its own or that of a PVC that it owns. */
  public boolean ofDeleting(JsonNode live) {
    var id = ObjectId.of(live);
    return holdsData(live)
        || ((!id.namespace().isEmpty() || id.isCustom())
            && claimOwners
                .computeIfAbsent(id.namespace(), this::claimOwners)
                .contains(live.at("/metadata/uid").asText()));
  }

  /**
   * Returns what is lost, at once or later, if the live object is changed to {@code after}.
   *
   * @param live a blank object if it does not exist yet
   */
  public List<Action> ofChanging(JsonNode live, JsonNode after) {
    var id = ObjectId.of(after);
    var lost =
        switch (id.group() + " " + id.kind()) {
          case "autoscaling HorizontalPodAutoscaler" -> byAutoscaler(live, after);
          case "apps StatefulSet" -> byStatefulSet(new StatefulSet(live), new StatefulSet(after));
          case "apiextensions.k8s.io CustomResourceDefinition" -> new Crd(live, kube).lostBy(after);
          case " PersistentVolume" ->
              live.at(RECLAIM_POLICY).asText().equals("Retain")
                      && Set.of("Delete", "Recycle").contains(after.at(RECLAIM_POLICY).asText())
                  ? List.of(id + " once its claim goes")
                  : List.<String>of();
          default -> List.<String>of();
        };
    return lost.stream().map(DataLoss::deleting).toList();
  }

  public static Action deleting(String what) {
    return new Action(Action.Verb.DELETE, what, true, List.of());
  }

  private List<String> byStatefulSet(StatefulSet live, StatefulSet after) {
    var lost = new ArrayList<String>();
    if (!live.hasClaims()) {
      return lost;
    }
    // A retention policy that someone else has set survives an apply that sets none.
    if ((after.sets("whenScaled") ? after : live).deletesClaims("whenScaled")) {
      live.claims(ordinal -> !after.runs(ordinal)).stream()
          .filter(it -> kube.get(it).isPresent())
          .forEach(it -> lost.add(it.toString()));
    }
    var claims = "the claims of " + ObjectId.of(live.object());
    if (after.deletesClaims("whenScaled") && !live.deletesClaims("whenScaled")) {
      lost.add(claims + " whenever it scales down");
    }
    if (after.deletesClaims("whenDeleted") && !live.deletesClaims("whenDeleted")) {
      lost.add(claims + " when it is deleted");
    }
    return lost;
  }

  private List<String> byAutoscaler(JsonNode live, JsonNode after) {
    var target = Autoscaler.target(after);
    var isNew = !live.has("spec") || !Autoscaler.target(live).equals(target);
    int least = after.at("/spec/minReplicas").asInt(1);
    var isLowered =
        least < live.at("/spec/minReplicas").asInt(1)
            || after.at("/spec/maxReplicas").asInt() < live.at("/spec/maxReplicas").asInt();
    if (!isNew && !isLowered) {
      return List.of();
    }
    return kube.get(target).flatMap(StatefulSet::of).stream()
        .filter(it -> it.deletesClaims("whenScaled") && least < it.replicas())
        .map(_ -> "the claims of " + target + " whenever " + ObjectId.of(after) + " scales it down")
        .toList();
  }

  /** Returns the UIDs of all objects whose deletion would garbage-collect a PVC. */
  private Set<String> claimOwners(String namespace) {
    var owners = new HashSet<String>();
    kube.forEach("v1", "PersistentVolumeClaim", namespace, it -> addOwners(it, owners));
    return owners;
  }

  /**
   * Adds an object's owners, recursively. Pods are skipped, because a PVC that a pod owns is meant
   * to be ephemeral.
   */
  private void addOwners(JsonNode object, Set<String> owners) {
    for (var owner : object.at("/metadata/ownerReferences")) {
      var kind = owner.path("kind").asText();
      if (!kind.equals("Pod") && owners.add(owner.path("uid").asText())) {
        kube.get(
                new ObjectId(
                    owner.path("apiVersion").asText(),
                    kind,
                    ObjectId.of(object).namespace(),
                    owner.path("name").asText()))
            .ifPresent(it -> addOwners(it, owners));
      }
    }
  }
}
