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
 * Finds the fields of a manifest that keep their live values: ignored ones, and autoscaled
 * replicas.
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
   * Those that would change a wanted object.
   *
   * @param wouldGo whether a field that it does not set would be removed from the live one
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

  /** Whether the manifest has a live value for a field that is now to have the chart's. */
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

  /** The release's own count as the manifest has them, since it is about to make or delete them. */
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
