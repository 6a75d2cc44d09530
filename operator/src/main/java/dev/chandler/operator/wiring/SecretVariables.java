package dev.chandler.operator.wiring;

import com.google.common.util.concurrent.Striped;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.operator.cluster.Lookups;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Secrets;
import dev.chandler.operator.cluster.Watches;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For {@code secret/NAME}, keeps {@code NAME-secret-env}: the same values, under keys spelled as
 * variables. A pod's patch cannot respell them, as it is made before the keys are known.
 */
public final class SecretVariables {
  private static final Logger LOG = LoggerFactory.getLogger(SecretVariables.class);
  private static final String SUFFIX = Api.variablesSecret(Use.SECRET, "");

  private final KubernetesClient client;
  private final Watches watches;
  private final Striped<Lock> locks = Striped.lock(16);

  public SecretVariables(KubernetesClient client, Watches watches) {
    this.client = client;
    this.watches = watches;
  }

  /** Makes or updates the copy, if the Secret exists. The copy goes when the Secret does. */
  void derive(String namespace, String name) {
    var lock = locks.get(ObjectKey.secret(namespace, name));
    lock.lock();
    try {
      Lookups.direct(client)
          .secret(namespace, name)
          .ifPresent(source -> Secrets.converge(client, source, copyOf(source)));
    } finally {
      lock.unlock();
    }
  }

  private static Secret copyOf(Secret source) {
    var copy =
        Secrets.of(
            source.getMetadata().getNamespace(), source.getMetadata().getName() + SUFFIX, Map.of());
    // A value with a NUL in it, such as a key store, can be a file but would stop a container.
    new TreeMap<>(Secrets.content(source))
        .forEach(
            (key, value) -> {
              if (value.indexOf('\0') < 0) {
                copy.getData().put(Api.variable(key), source.getData().get(key));
              }
            });
    return copy;
  }

  /** Keeps a copy that exists in step with its Secret. */
  public void changed(ObjectKey key) {
    var source =
        key.name().endsWith(SUFFIX)
            ? key.name().substring(0, key.name().length() - SUFFIX.length())
            : key.name();
    if (key.kind().equals(Use.SECRET)
        && watches.exists(ObjectKey.secret(key.namespace(), source + SUFFIX))) {
      Thread.startVirtualThread(
          () -> {
            try {
              derive(key.namespace(), source);
            } catch (Failure | KubernetesClientException e) {
              LOG.warn("Could not update the variables of {}: {}", key, e.getMessage());
            }
          });
    }
  }
}
