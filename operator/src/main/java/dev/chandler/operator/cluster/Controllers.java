package dev.chandler.operator.cluster;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ResolvedControllerConfiguration;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.rate.LinearRateLimiter;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/** The controllers of one process, or of one term as leader. */
public final class Controllers implements AutoCloseable {
  private final Operator operator;
  private final Watches watches;
  private final NamespaceOwnership ownership;
  private final Map<String, Controller<?>> byName = new ConcurrentHashMap<>();

  /** Gives each reconcile its own virtual thread. Each reconciler limits its own expensive work. */
  public Controllers(KubernetesClient client, Watches watches, NamespaceOwnership ownership) {
    this.watches = watches;
    this.ownership = ownership;
    this.operator =
        new Operator(
            config ->
                config
                    .withKubernetesClient(client)
                    .withCloseClientOnStop(false)
                    .withMetrics(new AfterDeletion())
                    .withExecutorService(Executors.newVirtualThreadPerTaskExecutor())
                    .withReconciliationTerminationTimeout(Duration.ofSeconds(5)));
  }

  public <R extends HasMetadata> void add(Controller.Logic<R> logic) {
    var informer = logic.watched().withWatchAllNamespaces().buildForController();
    var name = HasMetadata.getPlural(informer.getResourceClass());
    var retry =
        new GenericRetry()
            .withoutMaxAttempts()
            .setInitialInterval(Duration.ofMillis(200))
            .setIntervalMultiplier(2)
            .setMaxInterval(60_000);
    var controller = new Controller<>(logic, watches, ownership);
    byName.put(name, controller);
    operator.register(
        controller,
        new ResolvedControllerConfiguration<>(
            name,
            /* generationAware= */ false,
            logic.getClass().getName(),
            retry,
            LinearRateLimiter.deactivatedRateLimiter(),
            /* maxReconciliationInterval= */ null,
            /* finalizer= */ null,
            Map.of(),
            "chandler",
            operator.getConfigurationService(),
            informer,
            /* triggerReconcilerOnAllEvents= */ true,
            /* workflowSpec= */ null));
  }

  /**
   * Detects that the SDK has dropped its record of a deleted object. The SDK reports that only
   * through its Metrics interface.
   */
  private final class AfterDeletion implements Metrics {
    @Override
    public void cleanupDone(ResourceID id, Map<String, Object> metadata) {
      var controller =
          requireNonNull(byName.get(String.valueOf(metadata.get(Constants.CONTROLLER_NAME))));
      Thread.startVirtualThread(() -> controller.lookForSuccessor(id));
    }
  }

  public void start() {
    operator.start();
  }

  @Override
  public void close() {
    operator.stop();
  }
}
