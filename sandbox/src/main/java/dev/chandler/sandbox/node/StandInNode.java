package dev.chandler.sandbox.node;

import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.NodeConditionBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecretEnvSource;
import io.fabric8.kubernetes.api.model.SecretVolumeSource;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands in for a kubelet. It reports a pod as running once the Secrets that it needs exist, as a
 * kubelet would, and runs nothing.
 */
public final class StandInNode implements ResourceEventHandler<Pod> {
  public static final String NAME = "stand-in";

  private static final Logger LOG = LoggerFactory.getLogger(StandInNode.class);
  private static final String NOTICE =
      "The sandbox's stand-in node runs no containers. To run this app locally, use: chandler run";
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final KubernetesClient client;

  private StandInNode(KubernetesClient client) {
    this.client = client;
  }

  public static void main(String[] args) {
    var client = new KubernetesClientBuilder().build();
    var node = new StandInNode(client);
    node.register();
    var pods =
        client
            .pods()
            .inAnyNamespace()
            .withField("spec.nodeName", NAME)
            .runnableInformer(RETRY.toMillis());
    pods.addEventHandler(node)
        .exceptionHandler((_, _) -> true)
        .run()
        .stopped()
        .toCompletableFuture()
        .join();
  }

  private void register() {
    var room =
        Map.of(
            "cpu",
            new Quantity("1000"),
            "memory",
            new Quantity("10Ti"),
            "ephemeral-storage",
            new Quantity("10Ti"),
            "pods",
            new Quantity("10000"));
    var node =
        new NodeBuilder()
            .withNewMetadata()
            .withName(NAME)
            .addToLabels(Map.of("kubernetes.io/hostname", NAME, "kubernetes.io/os", "linux"))
            .endMetadata()
            .withNewStatus()
            .withCapacity(room)
            .withAllocatable(room)
            .withConditions(
                new NodeConditionBuilder()
                    .withType("Ready")
                    .withStatus("True")
                    .withReason("StandIn")
                    .withMessage(NOTICE)
                    .build())
            .endStatus()
            .build();
    if (client.resource(node).get() == null) {
      client.resource(node).create();
    }
  }

  @Override
  public void onAdd(Pod pod) {
    try {
      if (pod.isMarkedForDeletion()) {
        client.resource(pod).withGracePeriod(0).delete();
      } else if (pod.getStatus().getPhase().equals("Pending") && hasItsSecrets(pod)) {
        client.resource(running(pod)).updateStatus();
      }
    } catch (KubernetesClientException e) {
      LOG.info("Will look at pod {} again: {}", pod.getMetadata().getName(), e.getMessage());
    }
  }

  @Override
  public void onUpdate(Pod before, Pod pod) {
    onAdd(pod);
  }

  @Override
  public void onDelete(Pod pod, boolean finalStateUnknown) {}

  private boolean hasItsSecrets(Pod pod) {
    var mounted =
        pod.getSpec().getVolumes().stream()
            .map(Volume::getSecret)
            .filter(it -> it != null && !Boolean.TRUE.equals(it.getOptional()))
            .map(SecretVolumeSource::getSecretName);
    var read =
        pod.getSpec().getContainers().stream()
            .flatMap(container -> container.getEnvFrom().stream())
            .map(EnvFromSource::getSecretRef)
            .filter(it -> it != null && !Boolean.TRUE.equals(it.getOptional()))
            .map(SecretEnvSource::getName);
    var secrets = client.secrets().inNamespace(pod.getMetadata().getNamespace());
    return Stream.concat(mounted, read)
        .distinct()
        .allMatch(name -> secrets.withName(name).get() != null);
  }

  private static Pod running(Pod pod) {
    var now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    var conditions =
        Stream.of("PodScheduled", "Initialized", "ContainersReady", "Ready")
            .map(
                type ->
                    new PodConditionBuilder()
                        .withType(type)
                        .withStatus("True")
                        .withLastTransitionTime(now)
                        .build());
    var containers =
        pod.getSpec().getContainers().stream()
            .map(
                container ->
                    new ContainerStatusBuilder()
                        .withName(container.getName())
                        .withImage(container.getImage())
                        .withReady()
                        .withStarted()
                        .withState(new ContainerStateBuilder().withNewRunning(now).build())
                        .build());
    return pod.edit()
        .editStatus()
        .withPhase("Running")
        .withMessage(NOTICE)
        .withStartTime(now)
        .withConditions(conditions.toList())
        .withContainerStatuses(containers.toList())
        .endStatus()
        .build();
  }
}
