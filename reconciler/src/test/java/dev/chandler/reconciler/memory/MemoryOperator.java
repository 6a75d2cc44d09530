package dev.chandler.reconciler.memory;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.DriftSchedule;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.ObjectReconciler;
import dev.chandler.reconciler.ReconcileMetrics;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Predicate;

/**
 * One run of the operator, from a start until it is killed. It has the real reconcilers, and a work
 * queue that requeues an object only when a real operator would.
 */
final class MemoryOperator {
  private final World world;
  private final MemoryApiServer api;
  private final Environment environment;
  private final ReconcileMetrics metrics;
  private final Map<String, ObjectReconciler<?>> reconcilers = new HashMap<>();
  private final SetMultimap<ObjectKey, ObjectKey> subscriptions = LinkedHashMultimap.create();
  private final SetMultimap<ObjectKey, ObjectKey> subscribers = LinkedHashMultimap.create();
  private final SequencedSet<ObjectKey> queue = new LinkedHashSet<>();
  private final Map<ObjectKey, Instant> timers = new LinkedHashMap<>();

  MemoryOperator(World world, MemoryApiServer api, Environment environment) {
    this.world = world;
    this.api = api;
    this.environment = environment;
    this.metrics = new ReconcileMetrics(List.of(), new CompositeMeterRegistry(), world::now);
    api.all().forEach(it -> queue.add(ObjectKey.of(it)));
  }

  void changed(ObjectKey key, boolean byUser) {
    if (byUser) {
      queue.add(key);
    }
    queue.addAll(subscribers.get(key));
  }

  /** The objects that are waiting to be reconciled now. */
  List<ObjectKey> due() {
    timers.forEach(
        (key, time) -> {
          if (!time.isAfter(world.now())) {
            queue.add(key);
          }
        });
    return List.copyOf(queue);
  }

  Optional<Instant> nextTimer() {
    return timers.values().stream().min(Comparator.naturalOrder());
  }

  void reconcile(ObjectKey key) {
    queue.remove(key);
    timers.remove(key);
    subscriptions.removeAll(key).forEach(it -> subscribers.remove(it, key));
    var reconciler =
        reconcilers.computeIfAbsent(
            key.kind(),
            it ->
                new ObjectReconciler<>(
                    world.kinds.get(it),
                    environment,
                    new DriftSchedule(MemoryCluster.DRIFT_INTERVAL),
                    metrics));
    try {
      api.get(key)
          .ifPresentOrElse(
              it ->
                  reconciler
                      .reconcile(it, reader(key))
                      .ifPresent(delay -> timers.put(key, world.now().plus(delay))),
              () -> reconciler.forget(key));
    } catch (KubernetesClientException retried) {
      timers.put(key, world.now().plusSeconds(1));
    }
  }

  ClusterReader reader(ObjectKey who) {
    return new ClusterReader() {
      @Override
      public Optional<ChandlerObject<?>> object(
          KindType<?, ?> kind, String namespace, String name) {
        var key = new ObjectKey(kind.name(), kind.isCloud() ? namespace : "", name);
        subscribe(key);
        return api.get(key);
      }

      @Override
      public Optional<ConfigMap> configMap(String namespace, String name) {
        return Optional.empty();
      }

      @Override
      public Optional<Secret> secret(String namespace, String name) {
        subscribe(ObjectKey.secret(namespace, name));
        return api.secret(ObjectKey.secret(namespace, name));
      }

      @Override
      public List<ChandlerObject<?>> all(Predicate<ChandlerObject<?>> test) {
        var found = api.all().stream().filter(test).toList();
        found.forEach(it -> subscribe(ObjectKey.of(it)));
        return found;
      }

      @Override
      public List<ChandlerObject<?>> usersOf(ObjectKey used) {
        subscribe(MemoryApiServer.usersKey(used.toString()));
        return api.all().stream()
            .filter(it -> it.status().uses().contains(used.toString()))
            .toList();
      }

      @Override
      public List<ChandlerObject<?>> listWithoutSubscribing(KindType<?, ?> kind) {
        return api.all().stream().filter(kind.objectType()::isInstance).toList();
      }

      @Override
      public Optional<HasMetadata> other(ObjectKey key) {
        return Optional.empty();
      }

      @Override
      public Optional<Namespace> namespace(String name) {
        subscribe(new ObjectKey("Namespace", "", name));
        return Optional.ofNullable(api.namespaces.get(name));
      }

      // A preview reads from several threads.
      @Override
      public synchronized void subscribe(ObjectKey key) {
        subscriptions.put(who, key);
        subscribers.put(key, who);
      }
    };
  }
}
