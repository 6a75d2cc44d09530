package dev.chandler.reconciler;

import dev.chandler.api.Annotations;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.NameClaims;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Optional;

/** The points at which a move concerns the reconcile of an object that has not been deleted. */
final class Moves<S> {
  private final StoredObject<S> stored;
  private final Environment environment;
  private final OwnLedger own;
  private final Arrival<S> arrival;
  private final Departure<S> departure;
  private final FormerName<S> formerName;

  Moves(Pipelines<S> pipelines, ClusterObjects cluster, OwnLedger own) {
    var reader = pipelines.reader();
    this.stored = pipelines.stored();
    this.environment = pipelines.environment();
    this.own = own;
    this.arrival =
        new Arrival<>(
            stored.kind(),
            stored.key(),
            stored.kind().isCloud() ? stored.object().annotation(Annotations.MOVED_FROM) : "",
            cluster,
            reader,
            environment);
    this.departure = new Departure<>(stored, reader, environment);
    this.formerName =
        new FormerName<>(
            stored, cluster, reader, environment, pipelines.memory(), pipelines.status());
  }

  /** The whole reconcile, whatever the spec says, if the resource is moving or has moved. */
  Optional<Progress> asFormerName() {
    return stored.kind().isMovable() && new MoveIntent(stored.object()).mayHaveLeft()
        ? own.open().flatMap(this::asFormerName)
        : Optional.empty();
  }

  /** The same, for the Ledger that the spec leads to. */
  Optional<Progress> asFormerName(Ledger ledger) {
    // An object that both gives and takes would pass the resource round for ever.
    var takesBack = new MoveIntent(stored.object()).to().isEmpty() && arrival.takesBack(ledger);
    return departure.standsAside(ledger) && !takesBack
        ? Optional.of(formerName.run(ledger))
        : Optional.empty();
  }

  /**
   * Whether the object may work on a Ledger's resources. If it has offered them, this withdraws the
   * offer first.
   */
  boolean reclaims(Ledger ledger) {
    var record = new MoveRecord(ledger.entry());
    if (record.hasLeft() || record.incoming().isPresent()) {
      return false;
    }
    if (record.offer().isPresent() && !own.isStandby(ledger)) {
      Handover.offer(ledger, null);
    }
    return true;
  }

  /** Records where the former names' Ledgers are, which no object of a standby may ever open. */
  void standBy(Ledger ledger, LedgerLocation location) {
    for (var former : ledger.lineage().former()) {
      var _ = environment.ledgers().register(former, location.remote(), false);
    }
  }

  /**
   * Returns once the object has any resource that is to move to it.
   *
   * @throws Failure if that must be waited for, or is refused
   */
  void arrive(
      SpecLayers<S> layers,
      Dependencies dependencies,
      Ledger ledger,
      LedgerLocation location,
      Allowance<S> allowance) {
    arrival.resume(ledger, location);
    if (arrival.isExpected(ledger) && !hasLostItsLedger(ledger)) {
      arrival.receive(layers, dependencies, ledger, location, allowance);
    }
  }

  /** Whether only the status still shows the move, so that the usual recovery can start from it. */
  private boolean hasLostItsLedger(Ledger ledger) {
    return ledger.entry().saved().isEmpty()
        && !new MoveRecord(ledger.entry()).hasLeft()
        && stored.object().status().name() != null
        && arrival
            .from()
            .filter(new MoveIntent(stored.object()).formerNames()::contains)
            .isPresent();
  }

  /** Takes over what the former name holds in the cluster: its claims, and its Secret's copy. */
  void settleIn(Ledger ledger) {
    if (!new MoveRecord(ledger.entry()).awaitsMarks()) {
      return;
    }
    NameClaims.renew(ledger, environment.names());
    var options = ((CloudSpec) stored.object().getSpec()).secret();
    var copy = options == null ? null : options.name();
    for (var former : environment.ledgers().aliases(ledger.entry(), stored.key())) {
      if (copy != null && former.namespace().equals(stored.key().namespace())) {
        environment.publisher().handOver(Ledgers.keyOf(former), stored.object(), copy);
      }
    }
  }

  /**
   * The result of a reconcile whose stages have run, after which a Ready object makes its offer.
   */
  Progress after(Progress progress, Dependencies dependencies, Ledger ledger) {
    if (!(progress instanceof Progress.Done done) || !stored.kind().isCloud()) {
      return progress;
    }
    var outputs = done.outputs();
    for (var each : dependencies.outputs().entrySet()) {
      var now = each.getValue().text(Outputs.MOVED_TO);
      if (now.isPresent()) {
        outputs =
            outputs.plus(
                Outputs.note(
                    "moved/" + each.getKey(),
                    each.getKey() + " has moved to " + now.get() + ", so write that name"));
      }
    }
    return departure.after(new Progress.Done(outputs), ledger);
  }
}
