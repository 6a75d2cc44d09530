package dev.chandler.operator.wiring;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.FilteredItemStore;
import dev.chandler.operator.cluster.KubernetesEvents;
import dev.chandler.operator.sharing.SharedCopies;
import dev.chandler.reconciler.cluster.ApiErrors;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.informer.FieldSelector;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Removes a pod's scheduling gate once all its bindings exist. Until then, an Event on the pod says
 * what it is waiting for.
 */
public final class SchedulingGateController implements Controller.Logic<Pod> {
  private static final String REASON = "WaitingForBindings";
  private static final Duration RETRY = Duration.ofSeconds(5);

  private final KubernetesClient client;
  private final SecretVariables secretVariables;
  private final SharedCopies sharedCopies;
  private final KubernetesEvents events;
  private final Map<ObjectKey, String> lastSaid = new ConcurrentHashMap<>();

  public SchedulingGateController(
      KubernetesClient client,
      SecretVariables secretVariables,
      SharedCopies sharedCopies,
      KubernetesEvents events,
      MeterRegistry meters) {
    Gauge.builder("chandler.pods.gated", lastSaid::size)
        .description("Pods that wait for what they use")
        .register(meters);
    this.client = client;
    this.secretVariables = secretVariables;
    this.sharedCopies = sharedCopies;
    this.events = events;
  }

  /** Watches only Pending pods, and caches only the pods that Chandler wires. */
  @Override
  public InformerConfiguration<Pod>.Builder watched() {
    return InformerConfiguration.builder(Pod.class)
        .withFieldSelector(new FieldSelector(new FieldSelector.Field("status.phase", "Pending")))
        .withItemStore(new FilteredItemStore<>(SchedulingGateController::isWired))
        .withGenericFilter(SchedulingGateController::isWired);
  }

  private static boolean isWired(Pod pod) {
    // A pod has no spec if the stored spec does not fit the model class. Such a pod
    // must not fail the watch.
    return pod.getSpec() != null
        && (pod.getMetadata().getAnnotations().containsKey(PodBindingRequest.USES)
            || gateIndex(pod) >= 0);
  }

  @Override
  public Optional<Duration> reconcile(Pod pod, ClusterReader reader) {
    try {
      var obstacles = obstacles(pod, reader);
      if (obstacles.isEmpty()) {
        liftGate(pod);
        forget(ObjectKey.of(pod));
      } else {
        explain(pod, obstacles);
      }
      return Optional.empty();
    } catch (KubernetesClientException e) {
      // Retry on a timer, because no watch event arrives when a policy changes or a quota frees up.
      explain(
          pod,
          List.of(
              new GateReason(
                  "Chandler could not release it, and keeps trying: " + ApiErrors.describe(e),
                  GateReason.Nature.WRONG)));
      return Optional.of(RETRY);
    }
  }

  private List<GateReason> obstacles(Pod pod, ClusterReader reader) {
    try {
      var json = Json.convert(pod, JsonNode.class);
      var namespace = pod.getMetadata().getNamespace();
      var podRequest = PodBindingRequest.of(json, namespace);
      podRequest.copiesIn(namespace).forEach(it -> sharedCopies.provide(it, reader));
      for (var use : podRequest.uses()) {
        if (use.isPlain()) {
          reader.subscribe(use.files().in(namespace));
          reader.subscribe(use.variables().in(namespace));
          secretVariables.derive(use.files().in(namespace));
        }
      }
      return GateReason.inContainers(json, podRequest)
          .map(List::of)
          .orElseGet(() -> GateReason.forGate(pod, podRequest, reader));
    } catch (PodBindingRequest.Invalid editedSinceAdmission) {
      return List.of(
          new GateReason(
              editedSinceAdmission.annotation() + ": " + editedSinceAdmission.getMessage(),
              GateReason.Nature.WRONG));
    } catch (Failure conflict) {
      return List.of(new GateReason(conflict.message(), GateReason.Nature.WRONG));
    }
  }

  private void liftGate(Pod pod) {
    int index = gateIndex(pod);
    if (index < 0) {
      return;
    }
    var path = "/spec/schedulingGates/" + index;
    var patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", pod.getMetadata().getUid()),
            Map.of("op", "test", "path", path + "/name", "value", PodWiring.GATE),
            Map.of("op", "remove", "path", path));
    try {
      client.resource(pod).patch(PatchContext.of(PatchType.JSON), Json.write(patch));
    } catch (KubernetesClientException e) {
      if (!isStale(pod)) {
        throw e;
      }
    }
  }

  /**
   * Whether the cached pod is out of date, in which case a watch event will requeue it. The status
   * code does not show this, because a failed patch test and a policy's denial are both 422.
   */
  private boolean isStale(Pod pod) {
    var latest = client.resource(pod).get();
    return latest == null
        || !latest.getMetadata().getUid().equals(pod.getMetadata().getUid())
        || gateIndex(latest) != gateIndex(pod);
  }

  private void explain(Pod pod, List<GateReason> obstacles) {
    var message = GateReason.describe(obstacles);
    var said = pod.getMetadata().getUid() + message;
    if (said.equals(lastSaid.put(ObjectKey.of(pod), said))) {
      return;
    }
    if (obstacles.stream().allMatch(it -> it.nature() == GateReason.Nature.PASSING)) {
      events.normal(pod, REASON, message);
    } else {
      events.warning(pod, REASON, message);
    }
  }

  private static int gateIndex(Pod pod) {
    return Iterables.indexOf(
        pod.getSpec().getSchedulingGates(), gate -> gate.getName().equals(PodWiring.GATE));
  }

  @Override
  public void forget(ObjectKey key) {
    lastSaid.remove(key);
  }
}
