package dev.chandler.operator.wiring;

import com.google.common.util.concurrent.Striped;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.cluster.KeyedWorkQueue;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.secrets.SecretWriter;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For a pod that uses {@code secret/NAME} or {@code configmap/NAME}, maintains a copy in the Secret
 * {@code NAME-secret-env} or {@code NAME-configmap-env}, whose keys are spelled as environment
 * variables. The webhook cannot rename the keys itself, because it patches the pod before the keys
 * are known.
 *
 * <p>When the original is deleted, the copy is emptied but kept, to record that pods use it.
 */
public final class SecretVariables implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SecretVariables.class);
  private static final List<String> KINDS = List.of(Source.SECRET, Source.CONFIG_MAP);

  private final KubernetesClient client;
  private final SecretWriter writer;
  private final KeyedWorkQueue queue;
  private final Watches watches;
  private final NamespaceOwnership ownership;
  private final Striped<Lock> locks = Striped.lock(16);
  private final Set<ObjectKey> inUse = ConcurrentHashMap.newKeySet();

  public SecretVariables(
      KubernetesClient client, Watches watches, NamespaceOwnership ownership, InstantSource clock) {
    this.writer = new SecretWriter(client, clock);
    this.queue = new KeyedWorkQueue(this::follow, clock);
    this.ownership = ownership;
    this.client = client;
    this.watches = watches;
  }

  public void start() {
    queue.open(true);
  }

  /** Retries the writes that have failed. */
  public void requeueDue() {
    queue.requeueDue();
  }

  @Override
  public void close() {
    queue.open(false);
  }

  /** Makes or updates the copy. */
  void derive(ObjectKey key) {
    var lock = locks.get(key);
    lock.lock();
    try {
      var source = read(key);
      var copy = Secrets.of(key.namespace(), copyOf(key).name(), Map.of());
      source.ifPresent(it -> fill(copy, it));
      inUse.remove(key);
      if (source.isPresent() || watches.exists(ObjectKey.of(copy))) {
        writer.converge(key, copy, false);
        inUse.add(key);
      }
    } finally {
      lock.unlock();
    }
  }

  private static ObjectKey copyOf(ObjectKey source) {
    return ObjectKey.secret(source.namespace(), Api.variablesSecret(source.kind(), source.name()));
  }

  /** Reads the original. A ConfigMap is returned as a Secret with the same text. */
  private Optional<Secret> read(ObjectKey source) {
    var lookup = new DirectLookup(client);
    return source.kind().equals(Source.SECRET)
        ? lookup.secret(source.namespace(), source.name())
        : lookup
            .configMap(source.namespace(), source.name())
            .map(it -> Secrets.of(source.namespace(), source.name(), it.getData()));
  }

  private static void fill(Secret copy, Secret source) {
    PlainVariables.keysByVariable(Secrets.content(source))
        .forEach((variable, key) -> copy.getData().put(variable, source.getData().get(key)));
  }

  /** Requeues an original whose copy is in use, when either of the two has changed. */
  public void changed(ObjectKey key) {
    for (var kind : KINDS) {
      var suffix = Api.variablesSecret(kind, "");
      if (key.kind().equals(kind)) {
        requeueIfInUse(key);
      }
      if (key.kind().equals(Source.SECRET) && key.name().endsWith(suffix)) {
        var name = key.name().substring(0, key.name().length() - suffix.length());
        requeueIfInUse(new ObjectKey(kind, key.namespace(), name));
      }
    }
  }

  private void requeueIfInUse(ObjectKey source) {
    if (inUse.contains(source) || watches.exists(copyOf(source))) {
      queue.requeue(source);
    }
  }

  /**
   * Reconciles one copy. A failed API call is retried. A conflict with someone else's Secret is
   * not, because only a change to that Secret can end it, and the change requeues the copy.
   */
  private Optional<Instant> follow(ObjectKey source) {
    var who = new ObjectKey("Variables", source.namespace(), copyOf(source).name());
    watches
        .readerFor(who, () -> changed(source))
        .subscribe(NamespaceOwnership.changeKey(source.namespace()));
    try (var visit = ownership.visit(source.namespace(), NamespaceOwnership.Pace.QUICK)) {
      if (visit.isServed()) {
        derive(source);
      }
    } catch (Failure e) {
      LOG.warn("Could not update the variables of {}: {}", source, e.getMessage());
    }
    if (!watches.exists(copyOf(source))) {
      watches.forget(who);
    }
    return Optional.empty();
  }
}
