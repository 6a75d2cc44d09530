package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.manifests.document.Merge;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Restores an object that a server-side apply would leave invalid. An apply only adds to what other
 * managers have set. For example, after someone edits a port's number, an apply would leave two
 * ports with the same name.
 */
record Overwrite(Kube kube, JsonNode wanted, ObjectNode live, String manager) {
  /**
   * The field manager of the overwrite. Its managedFields entry is removed at once, or a later
   * apply could not remove the fields that it owns.
   */
  private static final String MANAGER = "chandler-overwrite";

  private static final int ATTEMPTS = 3;

  /**
   * The kinds that may be deleted and recreated. They can have immutable fields, and deleting one
   * deletes nothing else.
   */
  private static final Set<String> REMADE =
      Set.of("ConfigMap", "Secret", "RoleBinding", "ClusterRoleBinding");

  /**
   * Returns the edit that keeps the most of what others have set. Returns empty if the API server
   * accepts none of the candidates.
   */
  Optional<Edit> edit(Predicate<String> isSecret) {
    var merged = merged();
    var replaced = merged.deepCopy();
    if (wanted.has("spec")) {
      replaced.set("spec", wanted.get("spec").deepCopy());
      // Keep the live replica count, which an autoscaler may have set.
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

  /** Whether an earlier overwrite ended before it had handed its fields over. */
  boolean isUnfinished() {
    return live.at("/metadata/managedFields").valueStream().anyMatch(Overwrite::isOwnEntry);
  }

  /** Returns the edit that hands those fields over, by an apply with this result. */
  Edit finishing(JsonNode after, Predicate<String> isSecret) {
    var edit = Edit.changing(kube, live, after, isSecret, this::handOver);
    var update = edit.action();
    var differences = new ArrayList<>(update.differences());
    differences.add(new Action.Difference("metadata.managedFields", MANAGER, manager, false));
    return new Edit(
        new Action(update.verb(), update.resource(), false, differences, update.review()),
        edit.losses(),
        true,
        edit.call());
  }

  private static boolean isOwnEntry(JsonNode managedFields) {
    return managedFields.path("manager").asText().equals(MANAGER);
  }

  /** Merges the wanted object over the live one. Maps are merged, and lists are replaced whole. */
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

  /**
   * Hands the fields back to the usual field manager. Retries, because a controller may write the
   * status between the two calls.
   */
  private void handOver() {
    for (int attempt = 1; ; attempt++) {
      var metadata = kube.apply(wanted, manager).path("metadata");
      var others =
          metadata.path("managedFields").valueStream().filter(it -> !isOwnEntry(it)).toList();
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
