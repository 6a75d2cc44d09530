package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.addons.kubernetes.Autoscaler;
import dev.chandler.addons.kubernetes.FieldPath;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the fields of a manifest that keep their live values: ignored fields, and replica counts
 * that an autoscaler controls.
 */
final class PinnedFields {
  private final ReleaseManifest manifest;
  private final IgnoreDrift ignored;
  private final ReleaseId place;
  private final Kube kube;
  private final Map<String, List<Autoscaler>> autoscalers = new HashMap<>();

  PinnedFields(ReleaseManifest manifest, IgnoreDrift ignored, ReleaseId place, Kube kube) {
    this.manifest = manifest;
    this.ignored = ignored;
    this.place = place;
    this.kube = kube;
  }

  /**
   * Returns the pinned fields whose live values differ from the wanted object's.
   *
   * @param wouldGo whether a field that the wanted object does not set would be removed from the
   *     live object
   */
  List<PinnedField> of(ObjectNode wanted, JsonNode live, Predicate<FieldPath> wouldGo) {
    return fields(live).stream()
        .filter(it -> it.isSetIn(wanted) || wouldGo.test(it))
        .flatMap(
            field ->
                field
                    .in(live, wanted)
                    .map(
                        it ->
                            new PinnedField(
                                ObjectId.of(wanted), field, it.isMissingNode() ? null : it))
                    .stream())
        .filter(it -> it.setIn(wanted.deepCopy()))
        .toList();
  }

  /**
   * Whether the manifest has a pinned value for a field that should now have the chart's value
   * again.
   */
  boolean areOutdated() {
    return manifest.objects().stream()
        .filter(it -> PinnedField.fieldsMarkedIn(it).findAny().isPresent())
        .anyMatch(
            object -> {
              var pinned = fields(kube.get(ObjectId.of(object)).orElse(object));
              return !PinnedField.fieldsMarkedIn(object).allMatch(pinned::contains);
            });
  }

  private Set<FieldPath> fields(JsonNode live) {
    var id = ObjectId.of(live);
    var fields = new LinkedHashSet<>(ignored.fieldsOf(id));
    if (FieldPath.REPLICAS.isSetIn(live)
        && !id.namespace().isEmpty()
        && autoscalers.computeIfAbsent(id.namespace(), this::autoscalers).stream()
            .anyMatch(it -> it.scales(live))) {
      fields.add(FieldPath.REPLICAS);
    }
    return fields;
  }

  /**
   * Returns a namespace's autoscalers. The release's own autoscalers are taken from the manifest,
   * not from the cluster, because Helm is about to create or delete them.
   */
  private List<Autoscaler> autoscalers(String namespace) {
    return Stream.concat(
            kube.list("autoscaling/v2", Autoscaler.KIND, namespace, "").stream()
                .map(Autoscaler::new)
                .filter(it -> it.isDerived() || !place.owns(it.object())),
            manifest.without(it -> !it.kind().equals(Autoscaler.KIND)).objects().stream()
                .map(Autoscaler::new))
        .toList();
  }
}
