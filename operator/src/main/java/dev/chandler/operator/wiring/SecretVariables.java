package dev.chandler.operator.wiring;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Striped;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.cluster.KeyedWorkQueue;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.secrets.SecretWriter;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For a pod that uses {@code secret/NAME}, maintains a copy named {@code NAME-secret-env}, whose
 * keys are spelled as environment variables. The webhook cannot rename the keys itself, because it
 * patches the pod before the keys are known.
 *
 * <p>When the Secret is deleted, the copy is emptied but kept, to record that pods use it.
 */
public final class SecretVariables implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SecretVariables.class);
  private static final String SUFFIX = Api.variablesSecret(PodBinding.SECRET, "");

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
      var source = new DirectLookup(client).secret(key.namespace(), key.name());
      var copy = Secrets.of(key.namespace(), key.name() + SUFFIX, Map.of());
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

  /**
   * Skips values that contain a NUL byte, such as a key store. They work as files, but as variables
   * they would stop the container from starting.
   */
  private static void fill(Secret copy, Secret source) {
    Maps.filterValues(Secrets.content(source), value -> value.indexOf('\0') < 0)
        .keySet()
        .forEach(key -> copy.getData().put(Api.variable(key), source.getData().get(key)));
  }

  /** Requeues a Secret whose copy is in use, when the Secret or the copy has changed. */
  public void changed(ObjectKey key) {
    var source =
        ObjectKey.secret(
            key.namespace(),
            key.name().endsWith(SUFFIX)
                ? key.name().substring(0, key.name().length() - SUFFIX.length())
                : key.name());
    if (key.kind().equals(PodBinding.SECRET)
        && (inUse.contains(source)
            || watches.exists(ObjectKey.secret(key.namespace(), source.name() + SUFFIX)))) {
      queue.requeue(source);
    }
  }

  /**
   * Reconciles one copy. A failed API call is retried. A conflict with someone else's Secret is
   * not, because only a change to that Secret can end it, and the change requeues the copy.
   */
  private Optional<Instant> follow(ObjectKey source) {
    var who = new ObjectKey("Variables", source.namespace(), source.name());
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
    if (!watches.exists(ObjectKey.secret(source.namespace(), source.name() + SUFFIX))) {
      watches.forget(who);
    }
    return Optional.empty();
  }
}
