package dev.chandler.operator.reconcile;

import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.Controllers;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.reconciler.DriftSchedule;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.ObjectReconciler;
import dev.chandler.reconciler.ReconcileMetrics;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Optional;

/** Runs the reconciler for the objects of one kind. */
public final class KindController<S, R extends ChandlerObject<S>> implements Controller.Logic<R> {
  private final KindType<S, R> kind;
  private final ObjectReconciler<S> reconciler;

  private KindController(KindType<S, R> kind, ObjectReconciler<S> reconciler) {
    this.kind = kind;
    this.reconciler = reconciler;
  }

  /**
   * Adds the controllers of one operator: one for each of its kinds, and one for each kind of
   * request.
   *
   * @param privileged true for the add-on operator, which has the privileged kinds and no others
   */
  public static void addAll(
      Controllers controllers,
      KubernetesClient client,
      Environment environment,
      boolean privileged,
      Duration driftInterval,
      MeterRegistry meters) {
    var kinds = environment.kinds().stream().filter(it -> it.isPrivileged() == privileged).toList();
    var metrics = new ReconcileMetrics(kinds, meters, environment.clock());
    kinds.forEach(
        kind -> controllers.add(of(kind, environment, new DriftSchedule(driftInterval), metrics)));
    controllers.add(new PlanController(client, environment, privileged));
    if (!privileged) {
      controllers.add(new CleanupController(client, environment));
    }
  }

  private static <S, R extends ChandlerObject<S>> KindController<S, R> of(
      KindType<S, R> kind, Environment environment, DriftSchedule drift, ReconcileMetrics metrics) {
    return new KindController<>(kind, new ObjectReconciler<>(kind, environment, drift, metrics));
  }

  @Override
  public InformerConfiguration<R>.Builder watched() {
    return InformerConfiguration.builder(kind.objectType())
        .withOnUpdateFilter(
            (now, before) -> !Controller.intent(now).equals(Controller.intent(before)));
  }

  @Override
  public NamespaceOwnership.Pace pace() {
    return NamespaceOwnership.Pace.SLOW;
  }

  @Override
  public Optional<Duration> reconcile(R cached, ClusterReader reader) {
    return reconciler.reconcile(cached, reader);
  }

  @Override
  public void forget(ObjectKey key) {
    reconciler.forget(key);
  }

  @Override
  public void release(ObjectKey key) {
    reconciler.handOver(key);
  }
}
