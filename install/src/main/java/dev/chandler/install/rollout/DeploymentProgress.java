package dev.chandler.install.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.core.CommandFailure;
import dev.chandler.install.InstallValues;
import dev.chandler.sdk.deploy.CodeDelivery;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The progress of a Deployment's rollout. */
public record DeploymentProgress(
    KubernetesClient client, String namespace, String name, Map<String, String> selector) {
  private static final String REVISION = "deployment.kubernetes.io/revision";
  private static final String TEMPLATE = "pod-template-hash";
  private static final Set<String> HOPELESS =
      Set.of(
          "ImagePullBackOff",
          "ErrImageNeverPull",
          "InvalidImageName",
          "CrashLoopBackOff",
          "CreateContainerConfigError");

  /**
   * Returns what the rollout is waiting for, or empty once only the current version runs and is
   * ready.
   *
   * @throws CommandFailure if one of the new pods cannot start
   */
  public Optional<String> awaited() {
    var deployment = client.apps().deployments().inNamespace(namespace).withName(name).require();
    var status = deployment.getStatus();
    if (status == null
        || !deployment.getMetadata().getGeneration().equals(status.getObservedGeneration())) {
      return Optional.of("the Deployment has not been seen by its controller");
    }
    int wanted = deployment.getSpec().getReplicas();
    if (Stream.of(status.getReplicas(), status.getUpdatedReplicas(), status.getAvailableReplicas())
        .allMatch(it -> requireNonNullElse(it, 0) == wanted)) {
      return Optional.empty();
    }
    var pods = latestPods(deployment);
    for (var pod : pods) {
      pod.getStatus().getContainerStatuses().forEach(it -> requireHope(pod, it));
    }
    var obstacle =
        Stream.concat(
                status.getConditions().stream()
                    .filter(it -> it.getType().equals("ReplicaFailure"))
                    .map(it -> it.getMessage()),
                pods.stream()
                    .flatMap(it -> it.getStatus().getConditions().stream())
                    .filter(it -> "Unschedulable".equals(it.getReason()))
                    .map(it -> it.getMessage()))
            .findFirst();
    return Optional.of(
        pods.stream().filter(Readiness::isPodReady).count()
            + " of "
            + wanted
            + " replicas are ready"
            + obstacle.map(it -> ": " + it).orElse(""));
  }

  /** Returns the pods of every version, including those that are stopping. */
  public List<Pod> pods() {
    return client.pods().inNamespace(namespace).withLabels(selector).list().getItems();
  }

  private List<Pod> latestPods(Deployment deployment) {
    var revision = deployment.getMetadata().getAnnotations().get(REVISION);
    var templates =
        client
            .apps()
            .replicaSets()
            .inNamespace(namespace)
            .withLabels(selector)
            .list()
            .getItems()
            .stream()
            .map(HasMetadata::getMetadata)
            .filter(it -> Objects.equals(revision, it.getAnnotations().get(REVISION)))
            .map(it -> it.getLabels().get(TEMPLATE))
            .toList();
    return pods().stream()
        .filter(
            it ->
                templates.contains(it.getMetadata().getLabels().get(TEMPLATE))
                    && !it.isMarkedForDeletion())
        .toList();
  }

  private static String adviceOn(String image) {
    if (image.startsWith(CodeDelivery.STOCK_IMAGE)) {
      return "\nNo registry has the stock image yet. Push it once with: chandler module runtime --push IMAGE, and pass --runtime-image IMAGE";
    }
    return image.startsWith(InstallValues.STOCK_IMAGE)
        ? "\nNo registry has the operator's image until you push it there. Then pass --image IMAGE"
        : "";
  }

  private static void requireHope(Pod pod, ContainerStatus container) {
    var waiting = container.getState() == null ? null : container.getState().getWaiting();
    if (waiting != null && HOPELESS.contains(String.valueOf(waiting.getReason()))) {
      var last = container.getLastState() == null ? null : container.getLastState().getTerminated();
      var said =
          last != null && last.getMessage() != null
              ? "\n" + last.getMessage().indent(2).stripTrailing()
              : " " + waiting.getMessage();
      var advice = waiting.getReason().contains("Image") ? adviceOn(container.getImage()) : "";
      throw new CommandFailure(
          "pod "
              + pod.getMetadata().getName()
              + " cannot start ("
              + waiting.getReason()
              + "):"
              + said
              + advice);
    }
  }
}
