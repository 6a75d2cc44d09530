package dev.chandler.reconciler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** Reads the objects that a spec names and that are not Chandler's, such as Secrets. */
record ObjectSnapshots(ClusterReader reader) {
  ObjectSnapshot of(ObjectKey key) {
    Optional<? extends HasMetadata> found =
        key.kind().equals("Secret")
            ? reader.secret(key.namespace(), key.name())
            : reader.other(key);
    return found
        .filter(it -> !it.isMarkedForDeletion())
        .map(it -> new ObjectSnapshot(true, base64Data(it)))
        .orElse(ObjectSnapshot.ABSENT);
  }

  private static Map<String, String> base64Data(HasMetadata object) {
    return switch (object) {
      case Secret secret -> secret.getData();
      case ConfigMap map ->
          ImmutableMap.<String, String>builder()
              .putAll(map.getBinaryData())
              .putAll(
                  Maps.transformValues(
                      map.getData(), it -> Base64.getEncoder().encodeToString(it.getBytes(UTF_8))))
              .buildOrThrow();
      default -> Map.of();
    };
  }
}
