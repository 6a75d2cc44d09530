package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Which PVCs a StatefulSet has, and when its controller deletes them. */
record StatefulSet(JsonNode object) {
  static Optional<StatefulSet> of(JsonNode object) {
    var id = ObjectId.of(object);
    return Optional.of(new StatefulSet(object))
        .filter(_ -> id.group().equals("apps") && id.kind().equals("StatefulSet"));
  }

  int replicas() {
    return object.at("/spec/replicas").asInt(1);
  }

  boolean runs(int ordinal) {
    return ordinal >= first() && ordinal < first() + replicas();
  }

  boolean hasClaims() {
    return !templates().isEmpty();
  }

  /**
   * Whether the PVC retention policy is set for an event: {@code whenScaled} or {@code
   * whenDeleted}.
   */
  boolean sets(String event) {
    return policy().hasNonNull(event);
  }

  boolean deletesClaims(String event) {
    return hasClaims() && policy().path(event).asText().equals("Delete");
  }

  /** Returns the PVCs of the pods whose ordinals pass a test. */
  List<ObjectId> claims(IntPredicate ordinals) {
    var id = ObjectId.of(object);
    return IntStream.range(first(), first() + replicas())
        .filter(ordinals)
        .boxed()
        .flatMap(
            ordinal ->
                templates()
                    .valueStream()
                    .map(it -> it.at("/metadata/name").asText() + "-" + id.name() + "-" + ordinal))
        .map(it -> new ObjectId("v1", "PersistentVolumeClaim", id.namespace(), it))
        .toList();
  }

  private int first() {
    return object.at("/spec/ordinals/start").asInt();
  }

  private JsonNode templates() {
    return object.at("/spec/volumeClaimTemplates");
  }

  private JsonNode policy() {
    return object.at("/spec/persistentVolumeClaimRetentionPolicy");
  }
}
