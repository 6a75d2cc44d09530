package dev.chandler.operator.cluster;

import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Adapts a reconcile function to the Java Operator SDK. The SDK queues the work, runs one reconcile
 * at a time for each object, and retries a reconcile that throws, with no limit.
 */
public final class Controller<R extends HasMetadata> implements Reconciler<R> {
  /** What a controller does. */
  public interface Logic<R extends HasMetadata> {
    /** Which objects are watched, and which of their changes matter. */
    InformerConfiguration<R>.Builder watched();

    /**
     * Reconciles one object.
     *
     * @param reader a change to anything that is read through this reader requeues the object
     * @return how soon to requeue the object if no event arrives; empty for never
     */
    Optional<Duration> reconcile(R object, ClusterReader reader);

    /** Drops the in-memory state of an object that has been deleted. */
    void forget(ObjectKey key);

    /** Drops the in-memory state of an object that another shard now serves. */
    default void release(ObjectKey key) {
      forget(key);
    }

    default NamespaceOwnership.Pace pace() {
      return NamespaceOwnership.Pace.QUICK;
    }
  }

  private final Logic<R> logic;
  private final Watches watches;
  private final NamespaceOwnership ownership;
  private final RequeueEventSource<R> wakeUps = new RequeueEventSource<>();
  private Function<ResourceID, Optional<R>> cache = _ -> Optional.empty();

  Controller(Logic<R> logic, Watches watches, NamespaceOwnership ownership) {
    this.ownership = ownership;
    this.logic = logic;
    this.watches = watches;
  }

  /**
   * Returns a value that changes when a user edits or recreates the object. It ignores the status,
   * because a status write must not trigger another reconcile.
   */
  public static List<Object> intent(HasMetadata object) {
    var metadata = object.getMetadata();
    return List.of(metadata.getUid(), metadata.getGeneration(), metadata.getAnnotations());
  }

  @Override
  public List<EventSource<?, R>> prepareEventSources(EventSourceContext<R> context) {
    cache = id -> context.getPrimaryCache().get(id);
    return List.of(wakeUps);
  }

  /**
   * Requeues a new object that has the name of a deleted one. Call this after the SDK has dropped
   * its record of the deleted object. If the new object was created while the deletion was being
   * reconciled, the SDK drops its creation event along with that record.
   */
  void lookForSuccessor(ResourceID id) {
    var filter = logic.watched().buildForController().getGenericFilter();
    cache.apply(id).filter(it -> filter == null || filter.accept(it)).ifPresent(wakeUps::announce);
  }

  @Override
  public UpdateControl<R> reconcile(R object, Context<R> context) {
    var key = ObjectKey.of(object);
    if (context.isPrimaryResourceDeleted()) {
      watches.forget(key);
      logic.forget(key);
      return UpdateControl.noUpdate();
    }
    var id = ResourceID.fromResource(object);
    var reader = watches.readerFor(key, () -> wakeUps.propagateEvent(id));
    reader.subscribe(NamespaceOwnership.changeKey(key.namespace()));
    var control = UpdateControl.<R>noUpdate();
    try (var visit = ownership.visit(key.namespace(), logic.pace())) {
      switch (visit.standing()) {
        case SERVED ->
            key.concerning(
                () -> logic.reconcile(object, reader).ifPresent(control::rescheduleAfter));
        case ELSEWHERE -> logic.release(key);
        case PAUSED -> {}
      }
    }
    return control;
  }
}
