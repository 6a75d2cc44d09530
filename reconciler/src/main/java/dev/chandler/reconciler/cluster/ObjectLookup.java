package dev.chandler.reconciler.cluster;

import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.KindType;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Optional;

/** Reads the objects that an object or a pod refers to. */
public interface ObjectLookup {
  /** An object of one of Chandler's kinds. The namespace is ignored for a cluster-scoped kind. */
  Optional<ChandlerObject<?>> object(KindType<?, ?> kind, String namespace, String name);

  Optional<Secret> secret(String namespace, String name);

  Optional<ConfigMap> configMap(String namespace, String name);
}
