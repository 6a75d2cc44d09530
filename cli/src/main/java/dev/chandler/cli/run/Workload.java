package dev.chandler.cli.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.wiring.GateReason;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.operator.wiring.PodTemplate;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod, or an object that creates pods, as named on the command line. */
record Workload(Class<? extends HasMetadata> type, String name) {
  private static final Map<Class<? extends HasMetadata>, String> SHORT_NAMES =
      Map.of(
          Deployment.class,
          "deploy",
          StatefulSet.class,
          "sts",
          DaemonSet.class,
          "ds",
          ReplicaSet.class,
          "rs",
          Job.class,
          "job",
          CronJob.class,
          "cj",
          Pod.class,
          "po");

  /**
   * Parses {@code KIND/NAME}. As with kubectl, the kind may be singular, plural or short, with or
   * without its group.
   */
  static Optional<Workload> parse(String text) {
    var parts = Splitter.on('/').omitEmptyStrings().splitToList(text);
    if (parts.size() != 2) {
      return Optional.empty();
    }
    var kind = parts.getFirst().toLowerCase(Locale.ROOT).replaceFirst("\\..*", "");
    return SHORT_NAMES.entrySet().stream()
        .filter(
            it ->
                List.of(
                        it.getValue(),
                        HasMetadata.getSingular(it.getKey()),
                        HasMetadata.getPlural(it.getKey()))
                    .contains(kind))
        .findFirst()
        .map(it -> new Workload(it.getKey(), parts.getLast()));
  }

  /**
   * Returns the workload's pod as admission would leave it, by creating it in a dry run.
   *
   * @throws CommandFailure if such a pod would be gated
   */
  Pod wiredPod(KubernetesClient client) {
    var title = HasMetadata.getKind(type) + " " + name;
    var object = client.resources(type).withName(name).get();
    if (object == null) {
      throw new CommandFailure("there is no " + title + " in namespace " + client.getNamespace());
    }
    var template =
        PodTemplate.of(client.getKubernetesSerialization().convertValue(object, JsonNode.class))
            .filter(it -> it.isWired() || it.asksForRole())
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "the pods of "
                            + title
                            + " have no "
                            + PodBindingRequest.USES
                            + " annotation, so Chandler gives them nothing"));
    var pod =
        object instanceof Pod existing
            ? existing
            : client.resource(trial(template, client.getNamespace())).dryRun().create();
    var obstacles =
        GateReason.of(
            pod,
            PodBindingRequest.of(template.pod(), client.getNamespace()),
            new DirectLookup(client));
    if (!obstacles.isEmpty()) {
      throw new CommandFailure(
          "the pods of " + title + " are held back: " + GateReason.describe(obstacles));
    }
    return pod;
  }

  /**
   * Builds the pod for the dry run. Mounts with no volume are dropped, since a StatefulSet's
   * template mounts claims that its controller adds only later.
   */
  private Pod trial(PodTemplate template, String namespace) {
    var pod = template.toPod(namespace);
    pod.getMetadata().setName(null);
    pod.getMetadata().setGenerateName(name + "-");
    var volumes = pod.getSpec().getVolumes().stream().map(Volume::getName).collect(toSet());
    containers(pod)
        .forEach(
            container ->
                container.getVolumeMounts().removeIf(mount -> !volumes.contains(mount.getName())));
    return pod;
  }

  static Container container(Pod pod, @Nullable String name) {
    var json = Json.convert(pod, JsonNode.class);
    var wired = PodBindingRequest.of(json, pod.getMetadata().getNamespace()).wiredIn(json);
    return containers(pod)
        .filter(it -> name == null ? wired.contains(it.getName()) : it.getName().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new CommandFailure(
                    "there is no container "
                        + name
                        + "; there are: "
                        + containers(pod).map(Container::getName).collect(joining(", "))));
  }

  private static Stream<Container> containers(Pod pod) {
    return Stream.concat(
        pod.getSpec().getContainers().stream(), pod.getSpec().getInitContainers().stream());
  }
}
