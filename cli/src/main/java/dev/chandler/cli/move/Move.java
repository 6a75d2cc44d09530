package dev.chandler.cli.move;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Strings;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Status;
import dev.chandler.cli.plan.PlanClient;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The writes that ask the operator for one move. Each is skipped if an earlier run has made it. */
record Move(KubernetesClient client, KindType<?, ?> kind, ObjectKey from, ObjectKey to) {
  private static final Duration PLAN_TIMEOUT = Duration.ofMinutes(5);

  GenericKubernetesResource manifest() {
    return new MovedManifest<>(kind, requireOld(), to).build();
  }

  String stepsInGit() {
    return """
        To move it in Git:
        1. Add the annotation %s: %s to %s, and let that sync.
        2. Replace that object with the new manifest, and change what refers to it."""
        .formatted(Annotations.MOVE_TO, MoveIntent.spelled(to, from.namespace()), from);
  }

  /** Declares both sides of the move, and returns the new object. */
  ChandlerObject<?> begin() {
    var existing = find(to).orElse(null);
    if (existing == null) {
      declare();
    } else if (!new MoveIntent(existing).from().equals(Optional.of(from))) {
      throw new CommandFailure("nothing was moved: " + to + " exists. Choose another name");
    } else if (!hasArrived(existing)) {
      find(from).ifPresent(it -> consent(it, MoveIntent.spelled(to, from.namespace())));
    } else if (find(from).filter(it -> !new MoveIntent(it).mayHaveLeft()).isPresent()) {
      throw new CommandFailure(
          "nothing was moved: " + to + " exists, and came from an earlier " + from);
    }
    return current();
  }

  private void declare() {
    var written = requireOld();
    Keeper.of(written)
        .ifPresent(
            keeper -> {
              throw new CommandFailure(
                  "nothing was moved: "
                      + from
                      + " is applied by "
                      + keeper
                      + ", which would put it back. Add --dry-run to see what to commit");
            });
    var old = find(from).orElseThrow();
    if (!old.currently(Status.READY)
        || Stream.of(Reason.Moved, Reason.Standby)
            .anyMatch(it -> old.status().hasReason(it.name()))) {
      throw new CommandFailure(
          "nothing was moved: "
              + from
              + " must be Ready in the cluster that owns it, and is "
              + headline(old));
    }
    var manifest = new MovedManifest<>(kind, written, to).build();
    // The API server checks the caller's rights on both sides before either is written.
    objects(to).resource(manifest).dryRun().create();
    var before = old.annotation(Annotations.MOVE_TO);
    consent(old, MoveIntent.spelled(to, from.namespace()));
    try {
      checkPlan(manifest);
    } catch (CommandFailure | KubernetesClientException refused) {
      consent(old, before);
      throw refused;
    }
    // The fields get the manager that chandler apply has, so that a later apply can remove them.
    objects(to).resource(manifest).fieldManager("kubectl").serverSideApply();
  }

  private void checkPlan(GenericKubernetesResource manifest) {
    var plan =
        new PlanClient(client, List.of(), PLAN_TIMEOUT)
            .ask(
                to.namespace(),
                new PlanRequest.Proposal(
                    kind.name(),
                    to.name(),
                    Json.write(manifest.<Object>get("spec")),
                    MoveIntent.spelled(from, to.namespace())));
    if (!plan.error().isEmpty()) {
      throw new CommandFailure(from + " cannot move to " + to + ": " + plan.error());
    }
    if (plan.needsApproval()) {
      throw new CommandFailure(
          "nothing was moved: " + to + " would then have a plan that needs an approval",
          plan.actions().stream().map(it -> it.verb() + " " + it.resource()).toList());
    }
  }

  /** An empty name withdraws the consent. */
  private void consent(ChandlerObject<?> old, String name) {
    var patch = JsonNodeFactory.instance.objectNode();
    patch.withObject("/metadata/annotations").put(Annotations.MOVE_TO, Strings.emptyToNull(name));
    client.resource(old).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }

  /**
   * What the new object is waiting for. Empty once it is Ready with the old one's resource.
   *
   * @throws CommandFailure if it has stalled
   */
  Optional<String> awaited() {
    var object = current();
    if (object.currently(Status.STALLED)) {
      throw new CommandFailure(
          to + " is " + headline(object), List.of("Fix that, and run this command again."));
    }
    return Optional.of(to + " is " + headline(object))
        .filter(_ -> !hasArrived(object) || !object.currently(Status.READY))
        .or(
            () ->
                find(from)
                    .filter(it -> !it.status().hasReason(Reason.Moved.name()))
                    .map(it -> from + " is " + headline(it)));
  }

  /** Deletes the old object, but never another that has been given its name since. */
  void deleteOld() {
    find(from)
        .filter(it -> it.status().hasReason(Reason.Moved.name()))
        .ifPresent(it -> client.resource(it).delete());
  }

  Optional<String> awaitedDeletion() {
    return find(from)
        .filter(it -> it.isMarkedForDeletion() && !it.currently(Status.RECONCILING))
        .map(_ -> from + " is being deleted");
  }

  String fateOfOld() {
    return find(from).map(it -> from + " is " + headline(it)).orElse(from + " has been deleted");
  }

  ChandlerObject<?> current() {
    return find(to).orElseThrow(() -> new CommandFailure(to + " has been deleted"));
  }

  private boolean hasArrived(ChandlerObject<?> object) {
    return new MoveIntent(object).formerNames().contains(from);
  }

  private static String headline(ChandlerObject<?> object) {
    return object
        .status()
        .condition(Status.READY)
        .map(it -> it.reason() + ": " + it.message())
        .orElse("not seen by the operator yet");
  }

  private Optional<ChandlerObject<?>> find(ObjectKey key) {
    return new DirectLookup(client).object(kind, key.namespace(), key.name());
  }

  /** The old object without the built-in defaults, which would hide a Preset's. */
  private GenericKubernetesResource requireOld() {
    return Optional.ofNullable(objects(from).withName(from.name()).get())
        .filter(it -> !it.isMarkedForDeletion())
        .orElseThrow(
            () ->
                new CommandFailure(
                    "there is no "
                        + from
                        + ". If its resource was retained, declare the object again first"));
  }

  private NonNamespaceOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      objects(ObjectKey key) {
    return client
        .genericKubernetesResources(ResourceDefinitionContext.fromResourceType(kind.objectType()))
        .inNamespace(key.namespace());
  }
}
