package dev.chandler.operator.wiring;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.chandler.aws.Kiam;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.operator.environment.PodContents;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.Mutation;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Mounts the role's Secret in each pod that has kiam's annotation. The kubelet does not start the
 * pod until the Secret exists.
 */
public final class KiamWiring extends Capability {
  private static final String VOLUME = "chandler-kiam";

  /** Wires the pods of the namespaces that are served. */
  public KiamWiring(Predicate<String> served, DefaultRole fallback) {
    super("kiam-wiring");
    Consumer<Mutation<Pod>> wiring =
        pod ->
            roleOf(pod.read(), fallback.in(pod.namespace()))
                .filter(_ -> served.test(pod.namespace()))
                .ifPresent(role -> wire(pod.json(), role));
    when(Pod.class).isCreated().withAnnotation(Kiam.ROLE).mutate(wiring);
    if (!fallback.namespaces().isEmpty()) {
      when(Pod.class)
          .isCreated()
          .inNamespace(fallback.namespaces().toArray(String[]::new))
          .alias("default-role")
          .mutate(wiring);
    }
  }

  /**
   * Returns the role to give a pod. An empty annotation declines the fallback. A pod that has
   * migrated to an Identity or an AWSIAMRole gets none.
   */
  public static Optional<KiamRole> roleOf(Pod pod, Optional<KiamRole> fallback) {
    var annotations = pod.getMetadata().getAnnotations();
    var moved =
        Ascii.toLowerCase(annotations.getOrDefault(PodBindingRequest.USES, ""))
                .matches("(?s)(.*[\\s,=])?identity/.*")
            || pod.getSpec().getContainers().stream()
                .flatMap(it -> it.getVolumeMounts().stream())
                .anyMatch(
                    it ->
                        CredentialFiles.MOUNT_PATH.equals(it.getMountPath())
                            && !VOLUME.equals(it.getName()));
    return (annotations.containsKey(Kiam.ROLE) ? KiamRole.of(annotations) : fallback)
        .filter(_ -> !moved);
  }

  private static void wire(ObjectNode pod, KiamRole role) {
    pod.withObject("/metadata/annotations").put(KiamRole.WIRED, role.asWired());
    var volumes = Volumes.of(pod);
    volumes.addSecret(VOLUME, role.secret());
    for (var container : new PodContents(pod).containers()) {
      volumes.mount(container, VOLUME, CredentialFiles.MOUNT_PATH);
      PodJson.addVariablesFrom(container, role.variablesSecret(), "");
      follow(container, "AWS_REGION", "AWS_DEFAULT_REGION");
      follow(container, "AWS_DEFAULT_REGION", "AWS_REGION");
    }
  }

  /**
   * If the container sets one region variable, gives the other the same value. AWS SDKs differ in
   * which of the two they prefer, so neither may be left with the Account's region.
   */
  private static void follow(ObjectNode container, String own, String other) {
    if (PodJson.find(container, "env", "name", own).isPresent()) {
      PodJson.append(
          container,
          "env",
          "name",
          container.objectNode().put("name", other).put("value", "$(" + own + ")"));
    }
  }
}
