package dev.chandler.operator.reconcile;

import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.Preview;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.util.Optional;

/**
 * Answers each PlanRequest once, and deletes the PlanRequests that their callers have left behind.
 */
public final class PlanController implements Controller.Logic<PlanRequest> {
  private final KubernetesClient client;
  private final Environment environment;

  private final boolean ofAddons;

  /**
   * PlanRequests in the add-on operator's namespace are about Addons, and only the add-on operator
   * answers them.
   */
  PlanController(KubernetesClient client, Environment environment, boolean ofAddons) {
    this.client = client;
    this.environment = environment;
    this.ofAddons = ofAddons;
  }

  @Override
  public InformerConfiguration<PlanRequest>.Builder watched() {
    return ShortLived.watched(PlanRequest.class)
        .withGenericFilter(
            it -> it.getMetadata().getNamespace().equals(Api.ADDON_NAMESPACE) == ofAddons);
  }

  @Override
  public Optional<Duration> reconcile(PlanRequest cached, ClusterReader reader) {
    return new ShortLived<>(client.resource(cached), environment.clock())
        .serve(it -> new PlanRequest.Answer(new Preview(it, reader, environment).results()));
  }

  @Override
  public void forget(ObjectKey key) {}
}
