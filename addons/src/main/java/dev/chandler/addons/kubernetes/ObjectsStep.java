package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Maintains a set of objects, and deletes the objects that have left the set. Each object carries a
 * label that names its owner. An existing object without that label is changed only if adoption is
 * allowed.
 */
public record ObjectsStep(
    Supplier<Kube> kubes, String label, String owner, List<ObjectNode> objects) implements Step {
  private static final String MANAGER = "chandler";

  /**
   * The Ledger key for all objects that the step may have created. Each object is recorded before
   * it is created.
   */
  private static final String INVENTORY = "objects";

  @Override
  public String fingerprint() {
    return Json.digest(objects);
  }

  @Override
  public boolean guardsRemoval() {
    return true;
  }

  @Override
  public Plan plan(StepContext context) {
    var kube = kubes.get();
    var wanted = objects.stream().map(ObjectId::of).toList();
    var known = inventory(context);
    var dropped = known.stream().filter(it -> !wanted.contains(it)).toList();
    var repairs = new Edits();
    var fresh = new LinkedHashMap<ObjectId, Optional<Edit>>();
    for (var object : objects) {
      if (known.contains(ObjectId.of(object))) {
        repairs.add(() -> edit(kube, object, context.adoption()));
      } else {
        fresh.put(ObjectId.of(object), edit(kube, object, context.adoption()));
      }
    }
    var deletions =
        ours(kube, dropped).filter(it -> !isGoing(it)).map(it -> Edit.deleting(kube, it)).toList();
    if (repairs.planned().isEmpty()) {
      repairs.requireNoFailure();
    }
    var edits =
        Streams.concat(
            repairs.planned().stream(),
            fresh.values().stream().flatMap(Optional::stream),
            deletions.stream());
    return Plan.of(
        Edit.actions(edits.toList()),
        () -> {
          repairs.make(_ -> true);
          repairs.requireNoFailure();
          // New objects are created in order, so that a default-deny policy never exists without
          // the policies that allow traffic.
          fresh.forEach(
              (id, edit) -> {
                store(context, Stream.concat(inventory(context).stream(), Stream.of(id)).toList());
                edit.ifPresent(it -> it.call().run());
              });
          Edit.make(deletions);
          ours(kube, dropped).findFirst().ifPresent(ObjectsStep::awaitEnd);
          store(context, wanted);
          return Outputs.NONE;
        });
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return new ObjectsStep(kubes, label, owner, List.of()).plan(context);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }

  private Optional<Edit> edit(Kube kube, ObjectNode object, Adoption adoption) {
    var wanted = object.deepCopy();
    wanted.withObject("/metadata/labels").put(label, owner);
    var id = ObjectId.of(wanted);
    var live = kube.get(id);
    live.filter(ObjectsStep::isGoing).ifPresent(ObjectsStep::awaitEnd);
    if (live.filter(it -> !isOurs(it)).isEmpty()) {
      return Edit.toMatch(kube, wanted, live, MANAGER, _ -> false);
    }
    if (adoption != Adoption.ALLOWED) {
      throw Failure.permanent(
          Reason.NameTaken,
          id + " exists, and lacks the label " + label + "=" + owner,
          "Delete it, or set spec.adopt.");
    }
    return Edit.toMatch(kube, wanted, live, MANAGER, _ -> false)
        .map(it -> it.as(Action.Verb.ADOPT, false));
  }

  private Stream<ObjectNode> ours(Kube kube, List<ObjectId> ids) {
    return ids.stream().flatMap(it -> kube.get(it).stream()).filter(this::isOurs);
  }

  private boolean isOurs(JsonNode live) {
    return live.at("/metadata/labels").path(label).asText().equals(owner);
  }

  private static boolean isGoing(JsonNode live) {
    return live.path("metadata").has("deletionTimestamp");
  }

  private static void awaitEnd(JsonNode live) {
    throw Failure.inProgress("Waiting for " + ObjectId.of(live) + " to be deleted");
  }

  private static List<ObjectId> inventory(StepContext context) {
    return List.of(Json.read(context.stored(INVENTORY).orElse("[]"), ObjectId[].class));
  }

  private static void store(StepContext context, List<ObjectId> ids) {
    context.store(INVENTORY, ids.isEmpty() ? null : Json.write(ids));
  }
}
