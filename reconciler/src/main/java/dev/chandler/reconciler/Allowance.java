package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The points at which a Preset's limits and an Account's quotas concern one reconcile. */
final class Allowance<S> {
  private final Pipelines<S> pipelines;
  private final StoredObject<S> stored;
  private final ClusterObjects cluster;
  private final OwnLedger own;
  private final List<String> remarks = new ArrayList<>();
  private Optional<Reservation<S>> reservation = Optional.empty();

  Allowance(Pipelines<S> pipelines, ClusterObjects cluster, OwnLedger own) {
    this.pipelines = pipelines;
    this.stored = pipelines.stored();
    this.cluster = cluster;
    this.own = own;
  }

  /**
   * Whether maintenance may take the spec's access lists. It takes a whole list if that withdraws
   * anything, and so would also grant what a limit refuses.
   */
  boolean allowsAccessLists(SpecLayers<S> layers) {
    var kind = stored.kind();
    return kind.accessFields().isEmpty()
        || layers.limits().isEmpty()
        || own.open()
            .filter(
                it ->
                    new RunningSpecs<>(kind, it, Map.of())
                        .staysWithinLimits(layers, kind.accessFields()))
            .isPresent();
  }

  /**
   * Returns once the spec may be applied.
   *
   * @throws Failure if it goes past a limit or a quota
   */
  void require(SpecLayers<S> layers, Dependencies dependencies, Ledger ledger) {
    if (new MoveRecord(ledger.entry()).awaitsMarks()) {
      var release = new QuotaRelease(pipelines.reader(), pipelines.environment());
      ledger.lineage().former().stream()
          .map(Ledgers::keyOf)
          .filter(it -> !it.equals(stored.key()))
          .forEach(release::of);
    }
    var running = new RunningSpecs<>(stored.kind(), ledger, dependencies.outputs());
    remarks.addAll(new LimitCheck<>(layers, running).run());
    reservation = reservationFor(layers, running);
    reservation.ifPresent(Reservation::make);
  }

  /**
   * The same for a move, before it is decided. The Ledger is the old object's.
   *
   * @throws Failure if the spec goes past a limit or a quota
   */
  void requireForMove(SpecLayers<S> written, Dependencies dependencies, Ledger old) {
    var layers = written.withAdoptedSettings(old.entry());
    var running = new RunningSpecs<>(stored.kind(), old, dependencies.outputs());
    var _ = new LimitCheck<>(layers, running).run();
    reservationFor(layers, running).ifPresent(Reservation::makeForMove);
  }

  private Optional<Reservation<S>> reservationFor(SpecLayers<S> layers, RunningSpecs<S> running) {
    return NamespaceQuota.of(
            stored.kind(),
            layers.spec(),
            stored.key().namespace(),
            running.references(),
            cluster,
            pipelines.reader(),
            pipelines.environment())
        .map(it -> new Reservation<>(pipelines, it, layers.spec(), running));
  }

  /** The result of the stages, with a note on each limit or quota that the object is past. */
  Progress after(Progress progress) {
    reservation.ifPresent(it -> remarks.addAll(it.settle()));
    return progress instanceof Progress.Done done && !remarks.isEmpty()
        ? new Progress.Done(done.outputs().plus(Outputs.note("limits", String.join(". ", remarks))))
        : progress;
  }
}
