package dev.chandler.addons.helm;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.addons.kubernetes.ObjectReview;
import dev.chandler.core.Action;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The objects that are to be removed from a release.
 *
 * @param live the objects to delete, which exist, still belong to the release, and are not marked
 *     to be kept
 * @param spared the keys of the other existing objects, which Helm must forget without deleting
 *     them
 */
record ObsoleteObjects(List<ObjectNode> live, Set<String> spared) {
  /**
   * Sorts the unwanted objects into those to delete and those to spare. An object that has moved to
   * the chart's {@code crds} folder leaves the release, but stays in the cluster.
   */
  static ObsoleteObjects of(
      ReleaseManifest unwanted, ReleaseManifest crds, ReleaseId place, Kube kube) {
    var live = new ArrayList<ObjectNode>();
    var spared = new HashSet<String>();
    for (var object : unwanted.objects()) {
      var id = ObjectId.of(object);
      kube.get(id)
          .ifPresent(
              it -> {
                if (place.owns(it) && !isKept(it) && !isKept(object) && !crds.has(id)) {
                  live.add(it);
                } else {
                  spared.add(id.key());
                }
              });
    }
    return new ObsoleteObjects(live, spared);
  }

  private static boolean isKept(JsonNode object) {
    return object
        .at("/metadata/annotations")
        .path("helm.sh/resource-policy")
        .asText()
        .strip()
        .equalsIgnoreCase("keep");
  }

  List<Action> actions(Kube kube) {
    var losses = new DataLoss(kube);
    return live.stream()
        .map(
            it ->
                new Action(
                    Action.Verb.DELETE,
                    ObjectId.of(it).toString(),
                    losses.ofDeleting(it),
                    List.of(),
                    ObjectReview.ofDeleting(it)))
        .toList();
  }

  ObsoleteObjects sparing(List<ObjectId> more) {
    return new ObsoleteObjects(
        live.stream().filter(it -> !more.contains(ObjectId.of(it))).toList(),
        Sets.union(spared, more.stream().map(ObjectId::key).collect(toSet())));
  }

  boolean spares(ObjectId id) {
    return spared.contains(id.key());
  }

  /**
   * Deletes the objects that are not in the given manifest. Helm would miss them, because it reads
   * only one revision's manifest.
   */
  void deleteAllBut(ReleaseManifest known, Kube kube) {
    live.stream().filter(it -> !known.has(ObjectId.of(it))).forEach(kube::delete);
  }
}
