package dev.chandler.operator.environment;

import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.HashMap;

/** Reads the Secrets and ConfigMaps of one namespace. */
@FunctionalInterface
public interface Sources {
  Content read(Source source);

  /** Reads each source from the cluster once. A read that is refused throws. */
  static Sources in(String namespace, ObjectLookup lookup) {
    Sources direct =
        source ->
            Content.of(
                source.isConfigMap()
                    ? lookup.configMap(namespace, source.name()).map(ConfigMap::getData)
                    : lookup.secret(namespace, source.name()).map(Secrets::content));
    return direct.cached();
  }

  /** These sources, for a person who need not be allowed to read them all. */
  default Sources whereAllowed() {
    Sources tolerant =
        source -> {
          try {
            return read(source);
          } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
              throw e;
            }
            return Content.None.UNREADABLE;
          }
        };
    return tolerant.cached();
  }

  private Sources cached() {
    var known = new HashMap<Source, Content>();
    return source -> known.computeIfAbsent(source, this::read);
  }
}
