package dev.chandler.operator.cluster;

import dev.chandler.api.ChandlerObject;
import dev.chandler.kinds.KindType;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Reads what an object or a pod refers to. */
public interface Lookups {
  /** An object of one of Chandler's kinds. The namespace is ignored if the kind has none. */
  Optional<ChandlerObject<?>> object(KindType<?, ?> kind, String namespace, String name);

  Optional<Secret> secret(String namespace, String name);

  /** Asks the API server every time. */
  static Lookups direct(KubernetesClient client) {
    return new Lookups() {
      @Override
      public Optional<ChandlerObject<?>> object(
          KindType<?, ?> kind, String namespace, String name) {
        var objects = client.resources(kind.objectType());
        return Optional.ofNullable(
            (kind.isCloud() ? objects.inNamespace(namespace) : objects).withName(name).get());
      }

      @Override
      public Optional<Secret> secret(String namespace, String name) {
        return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get());
      }
    };
  }
}
