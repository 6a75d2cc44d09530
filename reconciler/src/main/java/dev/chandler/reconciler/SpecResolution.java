package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.kind.WatchesObjects;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.Tenancy;
import java.util.Optional;

/** Turns what a user has written into a checked spec, and the outputs of what it refers to. */
record SpecResolution<S>(
    Pipelines<S> pipelines,
    ClusterObjects cluster,
    OwnLedger own,
    Narrowing<S> narrowing,
    Allowance<S> allowance) {
  /** The spec to apply now, and the newest outputs of its references. */
  record Resolved<S>(SpecLayers<S> layers, Dependencies dependencies) {}

  /**
   * Resolves the spec. Even if that fails, the narrowing has learned which access lists it may
   * trust.
   *
   * @throws Failure if the spec is invalid, or must wait for a dependency
   */
  Resolved<S> run(Optional<Tenancy> tenancy) {
    var checked = checkedSpec();
    var dependencies = dependencies(checked.layers().spec(), tenancy);
    return new Resolved<>(checked.layers(), dependencies.orWaitingFor(checked.obstacle()));
  }

  private PendingReferences.Held<S> checkedSpec() {
    var stored = pipelines.stored();
    var kind = stored.kind();
    var layers = cluster.resolver().layers(kind, stored.written());
    narrowing.narrowTo(layers, false);
    kind.checkSpec(stored.key().name(), layers);
    var held = new PendingReferences<>(kind, cluster).toApply(layers, own);
    if (stored.object().status().name() != null) {
      new Hosts<>(kind, pipelines.environment()).check(held.layers().spec(), own::open);
    }
    narrowing.narrowTo(layers, allowance.allowsAccessLists(layers));
    cluster.resolver().requireNoCycle(kind, stored.key().name(), layers.spec());
    return held;
  }

  private Dependencies dependencies(S spec, Optional<Tenancy> tenancy) {
    var stored = pipelines.stored();
    var kind = stored.kind();
    if (kind.logic() instanceof WatchesObjects<S> logic) {
      logic.watched(stored.key().name(), spec).forEach(cluster::watch);
    }
    var dependencies =
        Dependencies.of(kind, spec, stored.object(), cluster, pipelines.environment().ledgers());
    if (kind.isCloud() && tenancy.isEmpty()) {
      throw Failure.waitingForDependency("Waiting to see namespace " + stored.key().namespace());
    }
    return dependencies;
  }
}
