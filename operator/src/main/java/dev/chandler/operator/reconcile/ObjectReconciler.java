package dev.chandler.operator.reconcile;

import com.google.common.collect.Comparators;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Progress;
import dev.chandler.core.Workers;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ApiErrors;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Territory;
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
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reconciler of every kind: it makes a {@link Pass} or a {@link Removal}, and reports on it.
 */
public final class ObjectReconciler<S, R extends ChandlerObject<S>> implements Controller.Logic<R> {
  /** Keeps a deleted object until its deletion policy has been carried out. */
  public static final String FINALIZER = Api.GROUP + "/deletion-policy";

  private static final Logger LOG = LoggerFactory.getLogger(ObjectReconciler.class);

  private final KindType<S, R> kind;
  private final Services services;
  private final Map<ObjectKey, Memory> memories = new ConcurrentHashMap<>();

  /**
   * Lets a namespace's passes start only as fast as the API server answers them. Hundreds at once
   * would put thousands of requests ahead of everyone else's.
   */
  private final Workers door = new Workers(16, 2);

  public ObjectReconciler(KindType<S, R> kind, Services services) {
    this.kind = kind;
    this.services = services;
  }

  @Override
  public InformerConfiguration<R>.Builder watched() {
    return InformerConfiguration.builder(kind.objectType())
        .withOnUpdateFilter(
            (now, before) -> !Controller.intent(now).equals(Controller.intent(before)));
  }

  @Override
  public Territory.Pace pace() {
    return Territory.Pace.SLOW;
  }

  @Override
  public Optional<Duration> reconcile(R cached, Watches.Reader reader) {
    var key = ObjectKey.of(cached);
    var subject = door.run(queueOf(cached), () -> take(key)).orElse(null);
    if (subject == null) {
      forget(key);
      return Optional.empty();
    }
    var object = subject.object();
    var memory = memories.computeIfAbsent(key, _ -> new Memory(services.clock()));
    memory.observe(object);
    var report = new Report(object, services, memory);
    var started = services.clock().instant();
    var progress = attempt(subject, reader, memory, report);
    if (object.isMarkedForDeletion() && progress instanceof Progress.Done) {
      release(object);
      return Optional.empty();
    }
    report.finish(progress);
    services
        .tally()
        .passes(key.kind())
        .record(Duration.between(started, services.clock().instant()));
    var next =
        progress instanceof Progress.Waiting waiting && waiting.retryAt() != null
            ? waiting.retryAt()
            : services.drift().nextCheck(key, started);
    return Optional.of(
        Comparators.max(
                Duration.between(
                    services.clock().instant(), Comparators.min(next, memory.alarm(started))),
                Duration.ZERO)
            .plusMillis(1));
  }

  /** What someone has just asked for does not wait for a sweep of its namespace. */
  private static String queueOf(ChandlerObject<?> object) {
    var isAsked =
        object.isMarkedForDeletion()
            || !object.getMetadata().getGeneration().equals(object.status().observedGeneration());
    return object.getMetadata().getNamespace() + (isAsked ? "/asked" : "");
  }

  /** Reads it afresh, since the cache may not hold our own last status yet. */
  private Optional<Subject<S>> take(ObjectKey key) {
    var subject =
        Subject.fetch(kind, key, services.client())
            .filter(
                it -> !it.object().isMarkedForDeletion() || it.object().hasFinalizer(FINALIZER));
    subject
        .map(Subject::object)
        .filter(it -> !it.hasFinalizer(FINALIZER))
        .ifPresent(
            it ->
                setFinalizers(
                    it, Stream.concat(it.getFinalizers().stream(), Stream.of(FINALIZER)).toList()));
    return subject;
  }

  private Progress attempt(
      Subject<S> subject, Watches.Reader reader, Memory memory, Report report) {
    try {
      return subject.object().isMarkedForDeletion()
          ? new Removal<>(subject, reader, memory, services, report).run()
          : subject.pass(it -> new Pass<>(it, reader, memory, services, report).run());
    } catch (Failure failure) {
      return failure.progress(memory.patience());
    } catch (KubernetesClientException e) {
      return memory.patience().retry("Kubernetes: " + ApiErrors.describe(e));
    } catch (RuntimeException | LinkageError | StackOverflowError fault) {
      // An Error would end this object's passes for good, and either would leave its status silent.
      LOG.error("A pass over {} failed", ObjectKey.of(subject.object()), fault);
      return memory
          .patience()
          .retry(
              "A fault in Chandler ("
                  + fault.getClass().getSimpleName()
                  + "); the operator's log has more");
    }
  }

  private void release(HasMetadata object) {
    forget(ObjectKey.of(object));
    var latest = services.client().resource(object).get();
    if (latest != null && latest.getMetadata().getUid().equals(object.getMetadata().getUid())) {
      setFinalizers(
          latest, latest.getFinalizers().stream().filter(it -> !it.equals(FINALIZER)).toList());
    }
  }

  private void setFinalizers(HasMetadata object, List<String> finalizers) {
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
    services.tally().forget(key);
    services.publisher().forget(key);
  }
}
