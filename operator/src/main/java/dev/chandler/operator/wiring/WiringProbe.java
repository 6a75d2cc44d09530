package dev.chandler.operator.wiring;

import dev.chandler.reconciler.cluster.ApiErrors;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/**
 * Checks that the API server can reach the webhook and trusts its certificate, which a readiness
 * probe cannot show.
 */
public final class WiringProbe {
  private WiringProbe() {}

  /**
   * Returns why a pod would not be wired, or empty if wiring works. Uses a dry run, so nothing is
   * stored.
   */
  public static Optional<String> fault(KubernetesClient client) {
    var pod =
        new PodBuilder()
            .withNewMetadata()
            .withNamespace("default")
            .withGenerateName("chandler-probe-")
            .addToAnnotations(PodBindingRequest.USES, "probe")
            .endMetadata()
            .withNewSpec()
            .withContainers(new ContainerBuilder().withName("probe").withImage("probe").build())
            .endSpec()
            .build();
    try {
      client.resource(pod).dryRun().create();
      return Optional.of("the API server does not call the webhook");
    } catch (KubernetesClientException e) {
      // The annotation is invalid on purpose, so that the webhook refuses the pod before any policy
      // or quota can.
      var said = ApiErrors.describe(e);
      return said.contains("is not kind/name") ? Optional.empty() : Optional.of(said);
    }
  }
}
