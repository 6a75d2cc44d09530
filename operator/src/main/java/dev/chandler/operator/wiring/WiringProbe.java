package dev.chandler.operator.wiring;

import dev.chandler.reconciler.cluster.ApiErrors;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/**
 * Sees whether the API server itself reaches the webhook and trusts it, which no readiness probe
 * shows.
 */
public final class WiringProbe {
  private WiringProbe() {}

  /** Why a pod would not be wired, if it would not. It makes a dry run, and stores nothing. */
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
      // The annotation is wrong on purpose: our own refusal comes before any policy's or quota's.
      var said = ApiErrors.describe(e);
      return said.contains("is not kind/name") ? Optional.empty() : Optional.of(said);
    }
  }
}
