package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.ManagedSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.FairSemaphore;
import dev.chandler.core.Json;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ApiErrors;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.Recorder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reconciles the objects of one kind: it runs a {@link Reconciliation} or a {@link Removal}, and
 * writes the status.
 */
public final class ObjectReconciler<S> {
  /** The finalizer that keeps a deleted object until its deletion policy has been carried out. */
  public static final String FINALIZER = Api.GROUP + "/deletion-policy";

  private static final Logger LOG = LoggerFactory.getLogger(ObjectReconciler.class);

  private final KindType<S, ?> kind;
  private final Environment environment;
  private final DriftSchedule drift;
  private final ReconcileMetrics metrics;
  private final Map<ObjectKey, ObjectMemory> memories = new ConcurrentHashMap<>();

  /**
   * Limits how many of one namespace's reconciles start at once. Hundreds at once would put
   * thousands of API server requests ahead of every other namespace's.
   */
  private final FairSemaphore starts = new FairSemaphore(16, 2);

  public ObjectReconciler(
      KindType<S, ?> kind, Environment environment, DriftSchedule drift, ReconcileMetrics metrics) {
    this.kind = kind;
    this.environment = environment;
    this.drift = drift;
    this.metrics = metrics;
  }

  /**
   * Reconciles one object. Calls for the same object must not overlap.
   *
   * @return when to requeue the object if no event comes first; empty once the object has been
   *     deleted
   */
  public Optional<Duration> reconcile(ChandlerObject<?> cached, ClusterReader reader) {
    var key = ObjectKey.of(cached);
    var stored = starts.run(queueOf(cached), () -> fetchWithFinalizer(key)).orElse(null);
    if (stored == null) {
      forget(key);
      return Optional.empty();
    }
    var clock = environment.clock();
    var memory = memories.computeIfAbsent(key, _ -> new ObjectMemory(key, drift, clock));
    memory.observe(stored.object());
    var history =
        new Recorder(
            stored,
            reader,
            environment.kinds(),
            environment.ledgers(),
            environment.histories(),
            memory.history());
    var status = new StatusWriter(stored, environment, metrics, memory, history);
    var started = clock.instant();

    var progress = attempt(stored, reader, memory, status);
    history.finish(progress, status.hasReachedEnd());
    if (stored.object().isMarkedForDeletion() && progress instanceof Progress.Done) {
      release(stored);
      return Optional.empty();
    }
    status.finish(progress);
    metrics.reconciles(key.kind()).record(Duration.between(started, clock.instant()));

    var delay = Duration.between(clock.instant(), memory.nextReconcile(progress, started));
    return Optional.of(Comparators.max(delay, Duration.ZERO).plusMillis(1));
  }

  /** Drops all that is kept in memory for an object that another shard now serves. */
  public void handOver(ObjectKey key) {
    forget(key);
    environment.histories().discard(key::equals);
  }

  /** Drops what is kept in memory for an object that has been deleted. */
  public void forget(ObjectKey key) {
    memories.remove(key);
    metrics.forget(key);
    environment.publisher().forget(key);
  }

  /**
   * The queue in which a reconcile waits to start. A namespace's edits and deletions have their own
   * queue, so that they do not wait behind drift checks.
   */
  private static String queueOf(ChandlerObject<?> object) {
    var isAsked =
        object.isMarkedForDeletion()
            || !object.getMetadata().getGeneration().equals(object.status().observedGeneration());
    return object.getMetadata().getNamespace() + (isAsked ? "/asked" : "");
  }

  /**
   * Reads the object from the API server, and adds the finalizer if it is missing. The cache is
   * bypassed because it may not have the last status that was written.
   */
  private Optional<StoredObject<S>> fetchWithFinalizer(ObjectKey key) {
    var stored =
        environment
            .api()
            .fetch(kind, key)
            .filter(
                it -> !it.object().isMarkedForDeletion() || it.object().hasFinalizer(FINALIZER));
    stored
        .map(StoredObject::object)
        .filter(it -> !it.hasFinalizer(FINALIZER))
        .ifPresent(
            it ->
                environment
                    .api()
                    .setFinalizers(
                        it,
                        Stream.concat(it.getFinalizers().stream(), Stream.of(FINALIZER)).toList()));
    return stored;
  }

  private Progress attempt(
      StoredObject<S> stored, ClusterReader reader, ObjectMemory memory, StatusWriter status) {
    try {
      if (stored.object().isMarkedForDeletion()) {
        var progress = new Removal<>(stored, reader, environment, memory, status).run();
        if (progress instanceof Progress.Done) {
          new QuotaRelease(reader, environment).of(stored.key());
        }
        return progress;
      }
      if (stored.unreadable().isEmpty()) {
        return new Reconciliation<>(stored, reader, environment, memory, status).run();
      }
      // Reconcile the unreadable spec as if it were suspended. The object then keeps its Secrets
      // and loses withdrawn access, but none of the spec is applied.
      if (stored.object().getSpec() instanceof ManagedSpec spec) {
        stored
            .object()
            .setSpec(
                Json.convert(
                    Json.convert(spec, ObjectNode.class).put("suspend", true), kind.specType()));
        var _ = new Reconciliation<>(stored, reader, environment, memory, status).run();
      }
      return new Progress.Stalled(
          Reason.InvalidSpec,
          stored.unreadable().get(),
          "Fix the spec. Until then, none of it is applied.");
    } catch (Failure failure) {
      return failure.progress(memory.backoff());
    } catch (KubernetesClientException e) {
      return memory.backoff().retry("Kubernetes: " + ApiErrors.describe(e));
    } catch (RuntimeException | LinkageError | StackOverflowError fault) {
      // If uncaught, the fault would not show in the status, and an Error would stop all retries.
      LOG.error("Reconciling {} failed", stored.key(), fault);
      return memory
          .backoff()
          .retry(
              "A fault in Chandler ("
                  + fault.getClass().getSimpleName()
                  + "); the operator's log has more");
    }
  }

  private void release(StoredObject<S> removed) {
    forget(removed.key());
    environment
        .api()
        .fetch(kind, removed.key())
        .map(StoredObject::object)
        .filter(it -> it.getMetadata().getUid().equals(removed.object().getMetadata().getUid()))
        .ifPresent(
            it ->
                environment
                    .api()
                    .setFinalizers(
                        it,
                        it.getFinalizers().stream()
                            .filter(name -> !name.equals(FINALIZER))
                            .toList()));
  }
}
