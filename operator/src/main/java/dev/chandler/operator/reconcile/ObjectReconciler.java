package dev.chandler.operator.reconcile;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Progress;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The reconciler of every kind: it makes a {@link Pass} or a {@link Removal}, and reports on it.
 */
public final class ObjectReconciler<S, R extends ChandlerObject<S>> implements Controller.Logic<R> {
  /** Keeps a deleted object until its deletion policy has been carried out. */
  private static final String FINALIZER = Api.GROUP + "/deletion-policy";

  private final KindType<S, R> kind;
  private final Services services;
  private final Map<ObjectKey, Memory> memories = new ConcurrentHashMap<>();

  public ObjectReconciler(KindType<S, R> kind, Services services) {
    this.kind = kind;
    this.services = services;
  }

  @Override
  public InformerConfiguration<R>.Builder watched() {
    return InformerConfiguration.builder(kind.objectType())
        .withOnUpdateFilter((now, before) -> !intent(now).equals(intent(before)));
  }

  /** What users write. Our own writes to the status must not bring another pass. */
  private static List<Object> intent(HasMetadata object) {
    var metadata = object.getMetadata();
    return List.of(metadata.getUid(), metadata.getGeneration(), metadata.getAnnotations());
  }

  @Override
  public Optional<Duration> reconcile(R cached, Watches.Reader reader) {
    var key = ObjectKey.of(cached);
    // The cache may not hold our own last status yet, and we would write it again.
    var object = services.client().resource(cached).get();
    if (object == null || (object.isMarkedForDeletion() && !object.hasFinalizer(FINALIZER))) {
      forget(key);
      return Optional.empty();
    }
    if (!object.hasFinalizer(FINALIZER)) {
      setFinalizers(
          object, Lists.newArrayList(Iterables.concat(object.getFinalizers(), List.of(FINALIZER))));
    }
    var memory = memories.computeIfAbsent(key, _ -> new Memory(services.clock()));
    memory.observe(object);
    var report = new Report(object, services);
    var started = services.clock().instant();
    var progress = attempt(object, reader, memory, report);
    if (object.isMarkedForDeletion() && progress instanceof Progress.Done) {
      release(object);
      return Optional.empty();
    }
    report.finish(progress);
    var next =
        progress instanceof Progress.Waiting waiting && waiting.retryAt() != null
            ? waiting.retryAt()
            : services.drift().nextCheck(key, started);
    return Optional.of(
        Comparators.max(Duration.between(services.clock().instant(), next), Duration.ZERO)
            .plusMillis(1));
  }

  private Progress attempt(R object, Watches.Reader reader, Memory memory, Report report) {
    try {
      return object.isMarkedForDeletion()
          ? new Removal<>(kind, object, reader, memory, services, report).run()
          : new Pass<>(kind, object, reader, memory, services, report).run();
    } catch (Failure failure) {
      return failure.progress(memory.patience());
    } catch (KubernetesClientException e) {
      return memory.patience().retry("Kubernetes: " + e.getMessage());
    }
  }

  private void release(R object) {
    forget(ObjectKey.of(object));
    var latest = services.client().resource(object).get();
    if (latest != null && latest.getMetadata().getUid().equals(object.getMetadata().getUid())) {
      setFinalizers(
          latest, latest.getFinalizers().stream().filter(it -> !it.equals(FINALIZER)).toList());
    }
  }

  private void setFinalizers(R object, List<String> finalizers) {
    var metadata =
        Map.of(
            "resourceVersion", object.getMetadata().getResourceVersion(), "finalizers", finalizers);
    services
        .client()
        .resource(object)
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("metadata", metadata)));
  }

  @Override
  public void forget(ObjectKey key) {
    memories.remove(key);
    services.publisher().forget(key);
  }
}
