package dev.chandler.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.api.Api;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.operator.cluster.OnChange;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretProjection;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A container's Secret and ConfigMap volumes, as files under a private folder. Secrets are kept up
 * to date as a kubelet would keep them, so credentials do not expire during a long command.
 */
final class Mounts implements AutoCloseable {
  private final Path root = Files.createTempDirectory("chandler-run");
  private final List<String> mountPaths = new CopyOnWriteArrayList<>();
  private final List<SharedIndexInformer<Secret>> watches = new ArrayList<>();
  private boolean closed;

  Mounts(KubernetesClient client, Pod pod, Container container) throws IOException {
    var volumes = Maps.uniqueIndex(pod.getSpec().getVolumes(), Volume::getName);
    try {
      container
          .getVolumeMounts()
          .forEach(mount -> mount(client, requireNonNull(volumes.get(mount.getName())), mount));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void mount(KubernetesClient client, Volume volume, VolumeMount mount) {
    var sources = secretsIn(volume);
    if (!sources.isEmpty()) {
      mountPaths.add(mount.getMountPath());
      var latest = new HashMap<String, Secret>();
      for (var source : sources) {
        Consumer<Secret> save = secret -> update(mount, sources, latest, secret);
        var watch = client.secrets().withName(source.getName()).inform(new OnChange<>(save));
        watches.add(watch);
        watch.getStore().list().forEach(save);
      }
    } else if (volume.getConfigMap() != null) {
      mountPaths.add(mount.getMountPath());
      Optional.ofNullable(client.configMaps().withName(volume.getConfigMap().getName()).get())
          .ifPresent(map -> write(mount, byPath(volume.getConfigMap().getItems(), filesOf(map))));
    }
  }

  private static Map<String, byte[]> filesOf(ConfigMap map) {
    var files = new HashMap<String, byte[]>();
    map.getData().forEach((key, text) -> files.put(key, text.getBytes(UTF_8)));
    map.getBinaryData().forEach((key, text) -> files.put(key, Base64.getDecoder().decode(text)));
    return files;
  }

  private static List<SecretProjection> secretsIn(Volume volume) {
    var plain = volume.getSecret();
    if (plain != null) {
      return List.of(
          new SecretProjection(plain.getItems(), plain.getSecretName(), plain.getOptional()));
    }
    return Stream.ofNullable(volume.getProjected())
        .flatMap(it -> it.getSources().stream())
        .flatMap(it -> Stream.ofNullable(it.getSecret()))
        .toList();
  }

  /**
   * Rewrites a volume's files after a Secret has changed. If two sources have the same file, the
   * later source wins.
   */
  private synchronized void update(
      VolumeMount mount,
      List<SecretProjection> sources,
      Map<String, Secret> latest,
      Secret changed) {
    latest.put(changed.getMetadata().getName(), changed);
    var files = new HashMap<String, byte[]>();
    for (var source : sources) {
      var secret = latest.get(source.getName());
      if (secret != null) {
        files.putAll(
            byPath(
                source.getItems(),
                Maps.transformValues(secret.getData(), Base64.getDecoder()::decode)));
      }
    }
    write(mount, files);
  }

  private static Map<String, byte[]> byPath(List<KeyToPath> items, Map<String, byte[]> data) {
    return items.isEmpty()
        ? data
        : items.stream()
            .filter(it -> data.containsKey(it.getKey()))
            .collect(toMap(KeyToPath::getPath, it -> requireNonNull(data.get(it.getKey()))));
  }

  /** Writes one file of a volume that is neither a Secret nor a ConfigMap. */
  void provide(VolumeMount mount, String path, String content) {
    if (!mountPaths.contains(mount.getMountPath())) {
      mountPaths.add(mount.getMountPath());
    }
    write(mount, Map.of(path, content.getBytes(UTF_8)));
  }

  /** Returns the value with any path to a mounted volume replaced by the local path. */
  String adjust(String value) {
    var folder = CharMatcher.is('/').trimTrailingFrom(value) + "/";
    var mounted =
        folder.length() > 1
            && mountPaths.stream()
                .map(CharMatcher.is('/')::trimTrailingFrom)
                .anyMatch(path -> folder.startsWith(path + "/") || path.startsWith(folder));
    return mounted ? root + value : value.replace(Api.FIXED_FOLDERS, root + Api.FIXED_FOLDERS);
  }

  private synchronized void write(VolumeMount mount, Map<String, byte[]> files) {
    var inside = Path.of("/", Strings.nullToEmpty(mount.getSubPath()));
    files.forEach(
        (path, content) -> {
          var file = Path.of("/", path);
          if (!closed && file.startsWith(inside)) {
            var inContainer = Path.of("/", mount.getMountPath()).resolve(inside.relativize(file));
            replace(
                Path.of(root.toString(), inContainer.normalize().toString()),
                withLocalPaths(content));
          }
        });
  }

  /**
   * Rewrites the pod paths that Chandler's own files contain. Content with no such path is returned
   * unchanged, since it may not be text.
   */
  private byte[] withLocalPaths(byte[] content) {
    var text = new String(content, UTF_8);
    var local =
        text.replace(CredentialFiles.MOUNT_PATH, root + CredentialFiles.MOUNT_PATH)
            .replace(Api.FIXED_FOLDERS, root + Api.FIXED_FOLDERS);
    return local.equals(text) ? content : local.getBytes(UTF_8);
  }

  /** Replaces a file with an atomic move, so that a reader never sees half of it. */
  private void replace(Path file, byte[] content) {
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.move(Files.write(root.resolve(".next"), content), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    watches.forEach(SharedIndexInformer::close);
    try {
      MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
