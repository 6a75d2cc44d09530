package dev.chandler.sdk.deploy;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.chandler.runtime.json.Trees;
import dev.chandler.runtime.serving.ServerManifests;
import dev.chandler.sdk.Action;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.ResourceType;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.server.Webhooks;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** All that runs a module. It is a pure function of the module, and holds no key or certificate. */
public record ModuleManifests(CapabilityModule module) {
  /**
   * On the Namespace: the finalizers that the module sets, so that they can be taken off without
   * it.
   */
  private static final String FINALIZERS = "chandler.dev/finalizers";

  /** A finalizer, and the type of the objects that get it. */
  public record Held(String finalizer, ResourceType type) {}

  /** What a module's Namespace says that it finalizes. */
  public static List<Held> held(Namespace namespace) {
    try {
      return List.of(
          Trees.JSON.readValue(
              namespace.getMetadata().getAnnotations().getOrDefault(FINALIZERS, "[]"),
              Held[].class));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "The annotation "
              + FINALIZERS
              + " of namespace "
              + namespace.getMetadata().getName()
              + " is damaged",
          e);
    }
  }

  public ModuleNames names() {
    return new ModuleNames(module.name());
  }

  /** What the module finalizes. */
  public List<Held> held() {
    return module.bindings().stream()
        .filter(it -> it.action() instanceof Action.Finalize)
        .map(it -> new Held(it.finalizer(), it.rule().type()))
        .toList();
  }

  /**
   * Its Namespace, which also records finalizers of earlier versions that are still to be taken
   * off.
   */
  public Namespace namespace(List<Held> earlier) {
    var held = Stream.concat(held().stream(), earlier.stream()).distinct().toList();
    return new NamespaceBuilder()
        .withMetadata(names().clusterScoped())
        .editMetadata()
        .addToLabels(module.settings().pods().labels())
        .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
        .addToAnnotations(FINALIZERS, Trees.JSON.valueToTree(held).toString())
        // It holds the stores.
        .addToAnnotations("helm.sh/resource-policy", "keep")
        .endMetadata()
        .build();
  }

  /** All but the webhooks, in an order in which they can be applied. */
  public List<HasMetadata> workload(CodeDelivery shipment) {
    var names = names();
    var objects = new ArrayList<HasMetadata>(List.of(namespace(List.of())));
    objects.add(ServerManifests.priorityClass(names.clusterScoped()));
    objects.addAll(NamespaceGuard.of(names));
    objects.addAll(ModuleRbac.of(module, names));
    if (shipment instanceof CodeDelivery.InSecret code) {
      objects.add(
          new SecretBuilder()
              .withMetadata(names.namespaced().edit().withName(code.secret()).build())
              .withImmutable()
              .addToData(
                  ModuleArchive.FILE, Base64.getEncoder().encodeToString(code.code().bytes()))
              .build());
    }
    objects.addAll(
        List.of(
            names.serving().service(),
            names.serving().networkPolicy(module.settings().pods().apiServerRanges()),
            names.serving().budget(),
            new ModuleDeployment(module, names, shipment).deployment()));
    return objects;
  }

  /** The webhook configurations. A replica gives them their CA bundle. */
  public List<HasMetadata> webhooks() {
    var names = names();
    return Webhooks.configurations(
        names.clusterScoped(),
        Admission.of(module, module.settings()),
        names.service(),
        names.namespace());
  }
}
