package dev.chandler.operator.cluster;

import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.KindType;
import dev.chandler.reconciler.cluster.ObjectLookup;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Asks the API server every time, with no cache. */
public record DirectLookup(KubernetesClient client) implements ObjectLookup {
  @Override
  public Optional<ChandlerObject<?>> object(KindType<?, ?> kind, String namespace, String name) {
    var objects = client.resources(kind.objectType());
    return Optional.ofNullable(
        (kind.isCloud() ? objects.inNamespace(namespace) : objects).withName(name).get());
  }

  @Override
  public Optional<ConfigMap> configMap(String namespace, String name) {
    return Optional.ofNullable(client.configMaps().inNamespace(namespace).withName(name).get());
  }

  @Override
  public Optional<Secret> secret(String namespace, String name) {
    return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get());
  }
}
