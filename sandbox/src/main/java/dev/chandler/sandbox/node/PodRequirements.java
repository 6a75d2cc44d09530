package dev.chandler.sandbox.node;

import static java.util.stream.Collectors.flatMapping;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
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
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Secrets, ConfigMaps and service account without which a kubelet starts no container. */
record PodRequirements(Pod pod) {
  /** A pod's reference to a Secret or a ConfigMap, with the keys that it requires there. */
  private record Reference(String name, List<String> keys, @Nullable Boolean optional) {
    static Reference toItems(String name, List<KeyToPath> items, @Nullable Boolean optional) {
      return new Reference(name, items.stream().map(KeyToPath::getKey).toList(), optional);
    }
  }

  boolean areMet(KubernetesClient client) {
    var namespace = pod.getMetadata().getNamespace();
    for (var keys : required(Streams.concat(mounted(), projected(), read())).entrySet()) {
      var secret = client.secrets().inNamespace(namespace).withName(keys.getKey()).get();
      if (secret == null || !secret.getData().keySet().containsAll(keys.getValue())) {
        return false;
      }
    }
    for (var keys : required(configMaps()).entrySet()) {
      var map = client.configMaps().inNamespace(namespace).withName(keys.getKey()).get();
      if (map == null
          || !Sets.union(map.getData().keySet(), map.getBinaryData().keySet())
              .containsAll(keys.getValue())) {
        return false;
      }
    }
    // A projected token can be issued only for a service account that exists.
    var account = pod.getSpec().getServiceAccountName();
    return projections().allMatch(it -> it.getServiceAccountToken() == null)
        || client.serviceAccounts().inNamespace(namespace).withName(account).get() != null;
  }

  private static Map<String, Set<String>> required(Stream<Reference> references) {
    return references
        .filter(it -> !Boolean.TRUE.equals(it.optional()))
        .collect(groupingBy(Reference::name, flatMapping(it -> it.keys().stream(), toSet())));
  }

  private Stream<Reference> configMaps() {
    return Streams.concat(
        pod.getSpec().getVolumes().stream()
            .flatMap(it -> Stream.ofNullable(it.getConfigMap()))
            .map(it -> Reference.toItems(it.getName(), it.getItems(), it.getOptional())),
        containers()
            .flatMap(it -> it.getEnvFrom().stream())
            .flatMap(it -> Stream.ofNullable(it.getConfigMapRef()))
            .map(it -> new Reference(it.getName(), List.of(), it.getOptional())),
        containers()
            .flatMap(it -> it.getEnv().stream())
            .flatMap(it -> Stream.ofNullable(it.getValueFrom()))
            .flatMap(it -> Stream.ofNullable(it.getConfigMapKeyRef()))
            .map(it -> new Reference(it.getName(), List.of(it.getKey()), it.getOptional())));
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

  private Stream<Container> containers() {
    return Stream.concat(
        pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream());
  }

  private Stream<Reference> read() {
    return containers().flatMap(PodRequirements::readBy);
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
