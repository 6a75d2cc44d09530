package dev.chandler.sandbox.node;

import static java.util.stream.Collectors.flatMapping;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Secrets and service account that must exist before a kubelet starts a pod's containers. */
record PodRequirements(Pod pod) {
  /** A pod's reference to a Secret, with the keys that the pod requires in it. */
  private record Reference(String secret, List<String> keys, @Nullable Boolean optional) {
    static Reference toItems(String secret, List<KeyToPath> items, @Nullable Boolean optional) {
      return new Reference(secret, items.stream().map(KeyToPath::getKey).toList(), optional);
    }
  }

  boolean areMet(KubernetesClient client) {
    var namespace = pod.getMetadata().getNamespace();
    var required =
        Streams.concat(mounted(), projected(), read())
            .filter(it -> !Boolean.TRUE.equals(it.optional()))
            .collect(groupingBy(Reference::secret, flatMapping(it -> it.keys().stream(), toSet())));
    for (var keys : required.entrySet()) {
      var secret = client.secrets().inNamespace(namespace).withName(keys.getKey()).get();
      if (secret == null || !secret.getData().keySet().containsAll(keys.getValue())) {
        return false;
      }
    }
    // A projected token can be issued only for a service account that exists.
    var account = pod.getSpec().getServiceAccountName();
    return projections().allMatch(it -> it.getServiceAccountToken() == null)
        || client.serviceAccounts().inNamespace(namespace).withName(account).get() != null;
  }

  private Stream<Reference> mounted() {
    return pod.getSpec().getVolumes().stream()
        .map(Volume::getSecret)
        .filter(Objects::nonNull)
        .map(it -> Reference.toItems(it.getSecretName(), it.getItems(), it.getOptional()));
  }

  private Stream<Reference> projected() {
    return projections()
        .map(VolumeProjection::getSecret)
        .filter(Objects::nonNull)
        .map(it -> Reference.toItems(it.getName(), it.getItems(), it.getOptional()));
  }

  private Stream<VolumeProjection> projections() {
    return pod.getSpec().getVolumes().stream()
        .map(Volume::getProjected)
        .filter(Objects::nonNull)
        .flatMap(it -> it.getSources().stream());
  }

  private Stream<Reference> read() {
    return Stream.concat(
            pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
        .flatMap(PodRequirements::readBy);
  }

  private static Stream<Reference> readBy(Container container) {
    var whole =
        container.getEnvFrom().stream()
            .map(EnvFromSource::getSecretRef)
            .filter(Objects::nonNull)
            .map(it -> new Reference(it.getName(), List.of(), it.getOptional()));
    var single =
        container.getEnv().stream()
            .map(EnvVar::getValueFrom)
            .filter(Objects::nonNull)
            .map(EnvVarSource::getSecretKeyRef)
            .filter(Objects::nonNull)
            .map(it -> new Reference(it.getName(), List.of(it.getKey()), it.getOptional()));
    return Stream.concat(whole, single);
  }
}
