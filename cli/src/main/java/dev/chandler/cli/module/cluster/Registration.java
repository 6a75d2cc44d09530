package dev.chandler.cli.module.cluster;

import dev.chandler.core.CommandFailure;
import dev.chandler.install.rollout.DeploymentProgress;
import dev.chandler.install.rollout.Wait;
import dev.chandler.runtime.serving.WebhookAddress;
import dev.chandler.sdk.deploy.ModuleManifests;
import dev.chandler.sdk.deploy.ModuleManifests.Held;
import dev.chandler.sdk.deploy.ModuleNames;
import dev.chandler.sdk.run.Replica;
import dev.chandler.sdk.watch.Finalizers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/** The steps that deploying, removing and developing a module have in common. */
record Registration(KubernetesClient client, ModuleNames names, Wait waiting) {
  static final String MANAGER = "chandler-module";

  /**
   * Returns the module's Namespace if there is one, after waiting for any deletion of it to finish.
   * Fails if a Namespace of that name does not belong to the module.
   */
  Optional<Namespace> namespace() {
    var resource = client.namespaces().withName(names.namespace());
    waiting.until(
        () ->
            Optional.ofNullable(resource.get())
                .filter(HasMetadata::isMarkedForDeletion)
                .map(_ -> "namespace " + names.namespace() + " is being deleted"));
    var namespace = Optional.ofNullable(resource.get());
    if (namespace
        .filter(it -> !names.module().equals(it.getMetadata().getLabels().get(ModuleNames.LABEL)))
        .isPresent()) {
      throw new CommandFailure(
          "namespace "
              + names.namespace()
              + " lacks the label "
              + ModuleNames.LABEL
              + "="
              + names.module()
              + ", so it is not this module's; nothing was changed");
    }
    return namespace;
  }

  /** Returns the finalizers that earlier versions of the module recorded. */
  List<Held> held() {
    return namespace().map(ModuleManifests::held).orElse(List.of());
  }

  Optional<Deployment> deployment() {
    return Optional.ofNullable(
        client.apps().deployments().inNamespace(names.namespace()).withName(names.module()).get());
  }

  DeploymentProgress rollout() {
    return new DeploymentProgress(client, names.namespace(), names.module(), names.selector());
  }

  void apply(HasMetadata object) {
    client.resource(object).fieldManager(MANAGER).forceConflicts().serverSideApply();
  }

  /** Waits until the module answers, and then makes these its only webhook configurations. */
  void register(List<HasMetadata> webhooks, WebhookAddress address) {
    if (!webhooks.isEmpty()) {
      new Probe(client, names, address).awaitAnswer(waiting);
    }
    webhooks.forEach(it -> names.trust(client).register(it, MANAGER));
    Replica.WEBHOOK_KINDS.stream()
        .filter(kind -> webhooks.stream().noneMatch(kind::isInstance))
        .forEach(kind -> client.resources(kind).withName(names.namespace()).delete());
  }

  boolean isRegistered() {
    return Replica.WEBHOOK_KINDS.stream()
        .anyMatch(kind -> client.resources(kind).withName(names.namespace()).get() != null);
  }

  void unregister() {
    Replica.WEBHOOK_KINDS.forEach(
        kind -> client.resources(kind).withLabels(names.selector()).delete());
  }

  /**
   * Removes finalizers from all objects. With no module left to remove them, they would block
   * deletion for ever.
   */
  void release(List<Held> finalizers) {
    for (var held : finalizers) {
      int count = new Finalizers(client, held.type(), held.finalizer()).releaseAll();
      if (count > 0) {
        waiting
            .out()
            .printf(
                "Took the finalizer %s off %d %s, with no clean-up%n",
                held.finalizer(), count, held.type().plural());
      }
    }
  }
}
