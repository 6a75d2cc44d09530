package dev.chandler.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ResolvedControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.rate.LinearRateLimiter;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Joins a reconciling function to the Java Operator SDK, which queues its work, runs one pass per
 * object at a time, and retries what throws, without end.
 */
public final class Controller<R extends HasMetadata> implements Reconciler<R> {
  /** What a controller does. */
  public interface Logic<R extends HasMetadata> {
    /** Which objects are watched, and which of their changes matter. */
    InformerConfiguration<R>.Builder watched();

    /**
     * Makes one pass.
     *
     * @param reader a change to anything read through it brings another pass
     * @return how soon to come back without an event, if at all
     */
    Optional<Duration> reconcile(R object, Watches.Reader reader);

    /** Drops what is kept in memory for an object that has gone. */
    void forget(ObjectKey key);
  }

  private final Logic<R> logic;
  private final Watches watches;
  private final SimpleInboundEventSource<R> wakeUps = new SimpleInboundEventSource<>();

  private Controller(Logic<R> logic, Watches watches) {
    this.logic = logic;
    this.watches = watches;
  }

  public static <R extends HasMetadata> void register(
      Operator operator, Watches watches, Logic<R> logic) {
    var informer = logic.watched().withWatchAllNamespaces().buildForController();
    var name = HasMetadata.getPlural(informer.getResourceClass());
    var retry =
        new GenericRetry()
            .withoutMaxAttempts()
            .setInitialInterval(Duration.ofMillis(200))
            .setIntervalMultiplier(2)
            .setMaxInterval(60_000);
    operator.register(
        new Controller<>(logic, watches),
        new ResolvedControllerConfiguration<>(
            name,
            /* generationAware= */ false,
            logic.getClass().getName(),
            retry,
            LinearRateLimiter.deactivatedRateLimiter(),
            /* maxReconciliationInterval= */ null,
            /* finalizer= */ null,
            Map.of(),
            "chandler",
            operator.getConfigurationService(),
            informer,
            /* triggerReconcilerOnAllEvents= */ true,
            /* workflowSpec= */ null));
  }

  @Override
  public List<EventSource<?, R>> prepareEventSources(EventSourceContext<R> context) {
    return List.of(wakeUps);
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
    var control = UpdateControl.<R>noUpdate();
    logic
        .reconcile(object, watches.readerFor(key, () -> wakeUps.propagateEvent(id)))
        .ifPresent(control::rescheduleAfter);
    return control;
  }
}
