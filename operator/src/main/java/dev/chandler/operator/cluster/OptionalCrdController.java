package dev.chandler.operator.cluster;

import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the controller for a third-party kind while the kind's CRD is installed. The CRD may be
 * installed or removed at any time.
 */
public final class OptionalCrdController implements AutoCloseable {
  private final Supplier<Controllers> controller;
  private final ObjectKey key;
  private final KeyedWorkQueue queue;
  private final SharedIndexInformer<CustomResourceDefinition> definition;
  private @Nullable Controllers running;
  private boolean closed;

  /** The supplier must return new controllers each time, not yet started. */
  public OptionalCrdController(
      KubernetesClient client,
      Class<? extends HasMetadata> kind,
      Supplier<Controllers> controller,
      InstantSource clock) {
    this.controller = controller;
    this.key = new ObjectKey("CustomResourceDefinition", "", HasMetadata.getFullResourceName(kind));
    this.queue = new KeyedWorkQueue(_ -> follow(), clock);
    this.definition =
        client
            .apiextensions()
            .v1()
            .customResourceDefinitions()
            .withField("metadata.name", key.name())
            .runnableInformer(0)
            .itemStore(
                new ReducedStateItemStore<>(
                    ReducedStateItemStore.NAME_KEY_STATE,
                    CustomResourceDefinition.class,
                    client.getKubernetesSerialization()))
            .exceptionHandler((_, _) -> true);
    definition.addEventHandler(new OnChange<>(_ -> queue.requeue(key)));
  }

  /**
   * Starts watching the CRD. Does not wait for the first list, because nothing else depends on this
   * kind.
   */
  public void start() {
    queue.open(true);
    var _ = definition.start();
  }

  /** Retries starting the controller, which fails until the API server serves the CRD's kind. */
  public void requeueDue() {
    queue.requeueDue();
  }

  private synchronized Optional<Instant> follow() {
    if (closed || definition.getStore().listKeys().isEmpty()) {
      stop();
    } else if (running == null) {
      running = controller.get();
      try {
        running.start();
      } catch (RuntimeException e) {
        stop();
        throw e;
      }
    }
    return Optional.empty();
  }

  private void stop() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    queue.open(false);
    definition.close();
    stop();
  }
}
