package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.FieldPath;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What Helm does to existing objects when it moves from one manifest to another.
 *
 * @param pinned the second manifest, with live values in its pinned fields
 */
record Transition(ReleaseManifest pinned, List<PinnedField> pins, List<Action> losses) {
  static Transition between(
      ReleaseManifest before, ReleaseManifest after, Release release, Kube kube) {
    var finder = new PinnedFields(after, release.ignoreDrift(), release.place(), kube);
    var replaces = release.flags().replacesObjects();
    var pinned = new ArrayList<ObjectNode>();
    var pins = new ArrayList<PinnedField>();
    var lost = new ArrayList<Action>();
    var losses = new DataLoss(kube);
    for (var object : after.objects()) {
      var id = ObjectId.of(object);
      var wanted = object.deepCopy();
      var former = before.find(id).orElseGet(id::blank);
      var found = kube.get(id);
      var live = found.orElseGet(id::blank);
      Predicate<FieldPath> wouldGo = it -> replaces || it.isSetIn(former);
      for (var pin : found.map(it -> finder.of(object, it, wouldGo)).orElse(List.of())) {
        pin.recordIn(wanted);
        pins.add(pin);
      }
      pinned.add(wanted);
      lost.addAll(losses.ofChanging(live, withReplicas(wanted, live, wouldGo)));
      if (replaces) {
        othersKeys(live, former, wanted)
            .forEach(it -> lost.add(DataLoss.deleting("the key " + it + " of " + id)));
      }
    }
    return new Transition(ReleaseManifest.of(pinned), pins, lost);
  }

  /**
   * Returns the object with the replica count that it will have. If the chart has never set
   * replicas, the live count stays.
   */
  private static JsonNode withReplicas(
      ObjectNode wanted, JsonNode live, Predicate<FieldPath> wouldGo) {
    var after = wanted.deepCopy();
    if (!FieldPath.REPLICAS.isSetIn(wanted) && !wouldGo.test(FieldPath.REPLICAS)) {
      FieldPath.REPLICAS.in(live, wanted).ifPresent(it -> FieldPath.REPLICAS.set(after, it));
    }
    return after;
  }

  /**
   * Returns the data keys that someone other than the chart has set. Charts often create an empty
   * Secret or ConfigMap for the application to fill.
   */
  private static Stream<String> othersKeys(JsonNode live, JsonNode former, JsonNode wanted) {
    return Stream.of("data", "binaryData")
        .flatMap(
            map ->
                live.path(map).propertyStream().map(it -> new FieldPath(map + "/" + it.getKey())))
        .filter(it -> !it.isSetIn(former) && !it.isSetIn(wanted))
        .map(FieldPath::path);
  }
}
