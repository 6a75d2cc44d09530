package dev.chandler.operator.sharing;

import com.google.common.util.concurrent.Striped;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.cluster.KeyedWorkQueue;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.secrets.SecretWriter;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes each {@link SharedCopy} when it is first needed, keeps it equal to its owner's Secret, and
 * deletes it once the owner is gone or no longer shared with its namespace.
 *
 * <p>The shard that serves the copy's namespace does this, whichever serves the owner's. After a
 * restart, the copies are found again by their names and marks.
 */
public final class SharedCopies implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SharedCopies.class);

  private final DirectLookup lookup;
  private final SecretWriter writer;
  private final KeyedWorkQueue queue;
  private final Watches watches;
  private final NamespaceOwnership ownership;
  private final Striped<Lock> locks = Striped.lock(16);

  /** The copies that have existed, so that one comes back after it was deleted or withdrawn. */
  private final Map<ObjectKey, SharedCopy> known = new ConcurrentHashMap<>();

  public SharedCopies(
      KubernetesClient client, Watches watches, NamespaceOwnership ownership, InstantSource clock) {
    this.lookup = new DirectLookup(client);
    this.writer = new SecretWriter(client, clock);
    this.queue = new KeyedWorkQueue(this::follow, clock);
    this.watches = watches;
    this.ownership = ownership;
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

  /** Requeues a copy when one of its Secrets has been seen or has changed. */
  public void changed(ObjectKey key) {
    SharedCopy.keyFor(key).ifPresent(queue::requeue);
  }

  /**
   * Makes or updates a copy, if its owner is shared with the namespace and has a Secret.
   *
   * @param reader is subscribed to all that decides this
   * @throws Failure if someone else's Secret has the name of one of the copy's
   */
  public void provide(SharedCopy copy, ClusterReader reader) {
    SharedCopy.secretsAt(copy.key()).forEach(reader::subscribe);
    var owner = copy.owner();
    var lock = locks.get(copy.key());
    lock.lock();
    try {
      if (copy.sharedOwner(reader).isPresent()) {
        // While the owner's Secret is being repaired, the copy keeps its last values.
        var source = reader.secret(owner.namespace(), Api.filesSecret(owner.kind(), owner.name()));
        for (var wanted : source.map(copy::from).orElse(List.of())) {
          writer.converge(copy.madeFor(), wanted, false);
          known.put(copy.key(), copy);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Makes a missing copy for a workload, so that {@code chandler run} works before there is a pod.
   * A failure is left for the pods' gates to report.
   */
  public void prepare(SharedCopy copy, ClusterReader reader) {
    try {
      if (!watches.exists(copy.key())) {
        provide(copy, reader);
      }
    } catch (Failure | KubernetesClientException e) {
      LOG.info("Could not make {}: {}", copy.key(), e.getMessage());
    }
  }

  /**
   * Reconciles one copy. A failed API call is retried. A {@link Failure} is not, because only a
   * change that requeues the copy can end it.
   */
  private Optional<Instant> follow(ObjectKey key) {
    var who = new ObjectKey("SharedCopy", key.namespace(), key.name());
    var reader = watches.readerFor(who, () -> queue.requeue(key));
    reader.subscribe(NamespaceOwnership.changeKey(key.namespace()));
    var live = reader.namespace(key.namespace()).filter(it -> !it.isMarkedForDeletion());
    if (live.isEmpty()) {
      known.remove(key);
    }
    try (var visit = ownership.visit(key.namespace(), NamespaceOwnership.Pace.QUICK)) {
      if (visit.isServed() && live.isPresent()) {
        find(key).ifPresent(copy -> converge(copy, reader));
      }
    } catch (Failure e) {
      LOG.warn("Could not update {}: {}", key, e.getMessage());
    }
    if (!known.containsKey(key) && SharedCopy.secretsAt(key).stream().noneMatch(watches::exists)) {
      watches.forget(who);
    }
    return Optional.empty();
  }

  private Optional<SharedCopy> find(ObjectKey key) {
    return Optional.ofNullable(known.get(key))
        .or(
            () ->
                SharedCopy.secretsAt(key).stream()
                    .flatMap(it -> lookup.secret(it.namespace(), it.name()).stream())
                    .flatMap(it -> SharedCopy.of(it).stream())
                    .findFirst());
  }

  private void converge(SharedCopy copy, ClusterReader reader) {
    known.put(copy.key(), copy);
    if (copy.sharedOwner(reader).isPresent()) {
      provide(copy, reader);
      return;
    }
    // A Secret that a gate is writing just now requeues the copy when the watch sees it.
    SharedCopy.secretsAt(copy.key()).stream()
        .filter(watches::exists)
        .forEach(it -> writer.deleteIfMadeFor(copy.madeFor(), it.name()));
  }
}
