package dev.chandler.addons;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.addons.kubernetes.Edit;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.api.Addon;
import dev.chandler.api.Api;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import dev.chandler.core.StoredNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Maintains some labels or annotations of a Namespace, and creates the Namespace if it is missing.
 * It never deletes a Namespace, which may hold volumes and Secrets: a removal only takes the
 * metadata off.
 *
 * @param metadata the labels or the annotations to set; empty to set neither
 */
record NamespaceStep(
    AddonGateways gateways, ResolvedAddon resolved, Map<String, Map<String, String>> metadata)
    implements Step {
  /** The Ledger key for the namespaces that this step may have written to. */
  private static final String MARKED = "namespace";

  @Override
  public String fingerprint() {
    return Json.digest(List.of(resolved.namespace(), metadata));
  }

  @Override
  public Plan plan(StepContext context) {
    var kube = gateways.kube();
    var manager = "chandler-" + resolved.name() + "-" + context.stage();
    var edits = new ArrayList<Edit>();
    var marked = new StoredNames(context, MARKED);
    var toMark = metadata.isEmpty() ? Set.<String>of() : Set.of(resolved.namespace());
    for (var former : Sets.difference(marked.all(), toMark)) {
      var id = ObjectId.namespace(former);
      kube.get(id)
          .flatMap(it -> Edit.toMatch(kube, id.blank(), Optional.of(it), manager, _ -> false))
          .ifPresent(edits::add);
    }
    if (!metadata.isEmpty()) {
      var id = ObjectId.namespace(resolved.namespace());
      var live = kube.get(id);
      live.ifPresent(it -> requireFree(it, resolved, kube));
      var wanted = id.blank();
      wanted.withObjectProperty("metadata").setAll(Json.convert(metadata, ObjectNode.class));
      Edit.toMatch(kube, wanted, live, manager, _ -> false)
          // In a preview, the earlier stage has not created the namespace yet.
          .map(
              it ->
                  live.isEmpty() && !metadata.containsKey("labels")
                      ? it.as(Action.Verb.UPDATE, false)
                      : it)
          .ifPresent(edits::add);
    }
    return Plan.of(
        Edit.actions(edits),
        () -> {
          marked.add(toMark);
          Edit.make(edits);
          marked.set(toMark);
          return Outputs.NONE;
        });
  }

  static String keeperOf(JsonNode namespace) {
    return namespace.at("/metadata/labels").path(Addon.LABEL).asText();
  }

  static void requireFree(JsonNode namespace, ResolvedAddon resolved, Kube kube) {
    if (namespace.path("metadata").has("deletionTimestamp")) {
      throw Failure.inProgress("Waiting for namespace " + resolved.namespace() + " to be deleted");
    }
    var keeper = keeperOf(namespace);
    if (!keeper.isEmpty()
        && !keeper.equals(resolved.name())
        && kube.get(new ObjectId(Api.API_VERSION, "Addon", "", keeper)).isPresent()) {
      throw Failure.permanent(
          Reason.NameTaken,
          "Namespace " + resolved.namespace() + " is kept by Addon " + keeper,
          "To share it, set spec.createNamespace to false here.");
    }
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return new NamespaceStep(gateways, resolved, Map.of()).plan(context);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
