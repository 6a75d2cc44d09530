package dev.chandler.cli.apply;

import com.google.common.collect.Maps;
import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ObjectLookup;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers from objects that have just been listed, so that a large cluster costs few calls. */
final class ListedLookup implements ObjectLookup {
  private final Map<ObjectKey, ? extends HasMetadata> listed;
  private final ObjectLookup rest;

  ListedLookup(List<? extends HasMetadata> listed, ObjectLookup rest) {
    this.listed = Maps.uniqueIndex(listed, ObjectKey::of);
    this.rest = rest;
  }

  @Override
  public Optional<ChandlerObject<?>> object(KindType<?, ?> kind, String namespace, String name) {
    return listed.get(new ObjectKey(kind.name(), namespace, name))
            instanceof ChandlerObject<?> found
        ? Optional.of(found)
        : rest.object(kind, namespace, name);
  }

  @Override
  public Optional<ConfigMap> configMap(String namespace, String name) {
    return rest.configMap(namespace, name);
  }

  @Override
  public Optional<Secret> secret(String namespace, String name) {
    return rest.secret(namespace, name);
  }
}
