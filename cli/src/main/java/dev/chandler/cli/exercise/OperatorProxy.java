package dev.chandler.cli.exercise;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.operator.environment.ContainerEnvironment;
import dev.chandler.operator.environment.Content;
import dev.chandler.operator.environment.Sources;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The operator's proxy, which an exercise's pods need too in order to reach the cloud. Nothing else
 * is taken from the operator's Secrets, since they may hold its AWS keys.
 *
 * @param secrets gives the content of a Secret in the operator's namespace
 * @param configMaps gives that of a ConfigMap there
 */
record OperatorProxy(
    PodSpec operator,
    Function<String, Map<String, String>> secrets,
    Function<String, Map<String, String>> configMaps) {
  static final String AUTHORITIES = "SSL_CERT_FILE";

  Map<String, String> variables() {
    var all = environment();
    all.keySet().removeIf(it -> !it.matches("(?i)(https?|no)_proxy"));
    return all;
  }

  /** The certificates that the operator trusts, if it mounts them from a Secret or a ConfigMap. */
  Optional<String> authorities() {
    return Optional.ofNullable(environment().get(AUTHORITIES))
        .map(Path::of)
        .flatMap(
            file ->
                container().getVolumeMounts().stream()
                    .filter(it -> file.startsWith(it.getMountPath()))
                    .max(Comparator.comparingInt(it -> it.getMountPath().length()))
                    .flatMap(it -> read(it, file)));
  }

  private Optional<String> read(VolumeMount mount, Path file) {
    var path =
        Path.of(requireNonNullElse(mount.getSubPath(), ""))
            .resolve(Path.of(mount.getMountPath()).relativize(file))
            .toString();
    return operator.getVolumes().stream()
        .filter(it -> it.getName().equals(mount.getName()))
        .findFirst()
        .flatMap(it -> read(it, path));
  }

  private Optional<String> read(Volume volume, String path) {
    var secret = volume.getSecret();
    if (secret != null) {
      return entry(secrets.apply(secret.getSecretName()), secret.getItems(), path);
    }
    return Optional.ofNullable(volume.getConfigMap())
        .flatMap(it -> entry(configMaps.apply(it.getName()), it.getItems(), path));
  }

  private static Optional<String> entry(
      Map<String, String> content, List<KeyToPath> items, String path) {
    var renamed = items.stream().filter(it -> it.getPath().equals(path)).findFirst();
    return Optional.ofNullable(content.get(renamed.map(KeyToPath::getKey).orElse(path)));
  }

  private Map<String, String> environment() {
    Sources sources =
        it -> new Content.Values((it.isConfigMap() ? configMaps : secrets).apply(it.name()));
    var pod = Trees.of(Map.of("spec", operator));
    var all = new TreeMap<String, String>();
    new ContainerEnvironment(pod, Trees.of(container()), sources)
        .variables()
        .forEach((name, value) -> value.exactText().ifPresent(it -> all.put(name, it)));
    return all;
  }

  private Container container() {
    return operator.getContainers().getFirst();
  }
}
