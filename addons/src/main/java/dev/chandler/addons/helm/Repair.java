package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.Edit;
import dev.chandler.addons.kubernetes.Edits;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Action;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Compares a release's objects with the cluster, to correct drift. The resulting edits create no
 * Helm revision, and run no hook.
 */
record Repair(ReleaseId place, IgnoreDrift ignored, SecretMask secrets, Kube kube) {
  /**
   * Objects of these kinds run to completion and may then be deleted, so they are never repaired.
   */
  private static final Set<String> RUN_ONCE = Set.of("Job", "Pod");

  static Repair of(Release release, Kube kube) {
    return new Repair(release.place(), release.ignoreDrift(), release.secrets(), kube);
  }

  /** Plans the repairs of those objects in a manifest that pass a test. */
  Edits edits(ReleaseManifest manifest, Predicate<ObjectId> test) {
    var pins = new PinnedFields(manifest, ignored, place, kube);
    var edits = new Edits();
    manifest.without(test.negate()).objects().forEach(it -> edits.add(() -> edit(it, pins)));
    return edits;
  }

  private Optional<Edit> edit(ObjectNode object, PinnedFields pins) {
    var id = ObjectId.of(object);
    var live = kube.get(id);
    var isAnothers = live.flatMap(ReleaseId::of).filter(it -> !it.equals(place)).isPresent();
    if (RUN_ONCE.contains(id.kind())
        || isAnothers
        || (ignored.coversAllOf(id) && live.isPresent())) {
      return Optional.empty();
    }
    var wanted = place.marked(object);
    if (wanted.has("aggregationRule")) {
      wanted.remove("rules");
    }
    live.ifPresent(it -> pins.of(wanted, it, _ -> false).forEach(pin -> pin.setIn(wanted)));
    return Edit.toMatch(kube, wanted, live, ReleaseStep.MANAGER, secrets::isIn)
        .map(
            it ->
                live.isEmpty()
                    ? it.as(Action.Verb.RECREATE, new DataLoss(kube).comesBackEmpty(object))
                    : it);
  }
}
