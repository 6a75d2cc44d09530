package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.manifests.document.Merge;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Puts back an object that an apply would leave invalid. An apply only adds to what others have
 * set, so after a port's number is edited there would be two ports of one name.
 */
record Overwrite(Kube kube, JsonNode wanted, ObjectNode live, String manager) {
  /** Its claim on fields is given up at once, or a later apply could not remove them. */
  private static final String MANAGER = "chandler-overwrite";

  private static final int ATTEMPTS = 3;

  /** They can be immutable, and nothing goes with them. */
  private static final Set<String> REMADE =
      Set.of("ConfigMap", "Secret", "RoleBinding", "ClusterRoleBinding");

  /** The one that keeps most of what others have set. Empty if the API server takes none. */
  Optional<Edit> edit(Predicate<String> isSecret) {
    var merged = merged();
    var replaced = merged.deepCopy();
    if (wanted.has("spec")) {
      replaced.set("spec", wanted.get("spec").deepCopy());
      // They may be an autoscaler's.
      FieldPath.REPLICAS.in(merged, wanted).ifPresent(it -> FieldPath.REPLICAS.set(replaced, it));
    }
    for (var object : List.of(merged, replaced)) {
      if (kube.tryUpdate(object, MANAGER) instanceof Kube.DryRun.Accepted(var after)) {
        return Optional.of(Edit.changing(kube, live, after, isSecret, () -> update(object)));
      }
    }
    if (!REMADE.contains(ObjectId.of(live).kind()) || live.path("metadata").has("finalizers")) {
      return Optional.empty();
    }
    var anew = anew(merged);
    return Optional.of(anew)
        .filter(kube::couldCreate)
        .map(
            it ->
                Edit.changing(kube, live, it, isSecret, () -> remake(it))
                    .as(Action.Verb.REPLACE, false));
  }

  /** Maps merge, and lists are replaced whole. */
  private ObjectNode merged() {
    return (ObjectNode) Merge.deep(live.deepCopy(), wanted);
  }

  private ObjectNode anew(ObjectNode merged) {
    var object = merged.deepCopy();
    object.withObjectProperty("metadata").remove(List.of("resourceVersion", "managedFields"));
    return wanted.has("immutable") ? object : object.without("immutable");
  }

  private void update(ObjectNode object) {
    kube.update(object, MANAGER);
    handOver();
  }

  private void remake(ObjectNode object) {
    kube.delete(live);
    kube.create(object, MANAGER);
    handOver();
  }

  /** A controller may write the status in between. */
  private void handOver() {
    for (int attempt = 1; ; attempt++) {
      var metadata = kube.apply(wanted, manager).path("metadata");
      var others =
          metadata
              .path("managedFields")
              .valueStream()
              .filter(it -> !it.path("manager").asText().equals(MANAGER))
              .toList();
      try {
        kube.patch(
            ObjectId.of(live),
            Map.of(
                "metadata",
                Map.of(
                    "resourceVersion", metadata.path("resourceVersion"), "managedFields", others)));
        return;
      } catch (Failure failure) {
        if (!failure.isTemporary() || attempt == ATTEMPTS) {
          throw failure;
        }
      }
    }
  }
}
