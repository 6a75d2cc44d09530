package dev.chandler.reconciler;

import com.google.common.collect.ImmutableMap;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.RolloutSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.SelectorFields;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.Tenancy;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.Optional;

/** One reconcile of one object that has not been deleted, of any kind. */
final class Reconciliation<S> {
  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final ObjectKey key;
  private final Environment environment;
  private final ObjectMemory memory;
  private final StatusWriter status;

  private final ClusterObjects cluster;
  private final Optional<Tenancy> tenancy;
  private final OwnLedger own;
  private final Pipelines<S> pipelines;
  private final Publishing<S> publishing;
  private final Reporting<S> reporting;
  private final RevisionChoice revisions;
  private final Moves<S> moves;
  private final Allowance<S> allowance;
  private final ThrowawayReconcile<S> throwaway;
  private final SpecResolution<S> resolution;
  private final DueMaintenance<S> maintenance;
  private final StageRuns<S> stages;

  Reconciliation(
      StoredObject<S> stored,
      ClusterReader reader,
      Environment environment,
      ObjectMemory memory,
      StatusWriter status) {
    this.kind = stored.kind();
    this.object = stored.object();
    this.key = stored.key();
    this.environment = environment;
    this.memory = memory;
    this.status = status;
    this.cluster = new ClusterObjects(key.namespace(), reader, environment);
    this.tenancy =
        object.getSpec() instanceof CloudSpec cloud
            ? cluster.resolver().tenancy(cloud)
            : Optional.empty();
    this.own = new OwnLedger(stored, cluster, environment.ledgers());
    this.pipelines = new Pipelines<>(stored, reader, environment, memory, status);
    this.publishing = new Publishing<>(stored, tenancy, reader, environment.publisher());
    var narrowing =
        new Narrowing<>(kind, environment.kinds(), cluster, tenancy, pipelines.reports());
    this.reporting = new Reporting<>(pipelines, narrowing, publishing);
    this.revisions =
        new RevisionChoice(
            environment.kinds(),
            object,
            reader,
            status,
            () -> own.open().map(it -> it.entry().basis()));
    this.moves = new Moves<>(pipelines, cluster, own);
    this.allowance = new Allowance<>(pipelines, cluster, own);
    this.throwaway = new ThrowawayReconcile<>(pipelines, ThrowawayMark.of(stored, cluster), own);
    this.resolution = new SpecResolution<>(pipelines, cluster, own, narrowing, allowance);
    this.maintenance = new DueMaintenance<>(reporting, own, moves);
    this.stages = new StageRuns<>(pipelines, own, publishing, maintenance);
    cluster.readFor(revisions, object.status().name() == null);
  }

  Progress run() {
    if (!pipelines.reports() && !object.status().differences().isEmpty()) {
      // What was only reported so far is repaired now, and not at the next drift check.
      memory.forceDriftCheck();
    }
    var driftCheckDue =
        pipelines.isDriftCheckDue(object.awaitsReconcile()) && !pipelines.isSuspended();
    var secrets = new ProvenSecrets<>(pipelines, own, publishing);
    try {
      var expired = throwaway.keepOrExpire(tenancy.filter(Tenancy::isAdmitted).isPresent());
      requireAdmitted();
      var leaving = expired.or(moves::asFormerName);
      if (leaving.isPresent()) {
        maintenance.skip();
        return leaving.get();
      }
      secrets.publish();
      return pipelines.reports()
          ? converge()
          : stages.finishPasswordChange().orElseGet(this::converge);
    } finally {
      secrets.withdrawWhatIsOutdated();
      maintenance.run(driftCheckDue);
    }
  }

  /**
   * Stops the reconcile if the Account no longer admits the namespace, which then gets no more
   * changes or credentials.
   */
  private void requireAdmitted() {
    if (tenancy.isPresent() && !tenancy.get().isAdmitted()) {
      environment.publisher().forget(key);
      status.available(false);
      throw tenancy.get().refusal();
    }
  }

  /** Makes the cloud match the spec, or reports how it differs. */
  private Progress converge() {
    if (pipelines.isSuspended()) {
      return StatusWriter.SUSPENDED;
    }
    var resolved = resolution.run(tenancy);
    var layers = resolved.layers();
    var spec = layers.spec();
    var newest = resolved.dependencies();

    var location =
        LedgerLocation.of(
            environment.ledgers(), key, spec, newest.outputs(), object.status().accountId());
    var storage = location.register(own.ownership());
    var ledger = location.open();
    var dependencies =
        kind.logic() instanceof TemplateInstance<S> instance
            ? revisions.chooseTemplate(instance, spec, newest, cluster, ledger.entry())
            : newest;
    var former = moves.asFormerName(ledger);
    if (former.isPresent()) {
      maintenance.skip();
      return former.get();
    }
    if (spec instanceof PlacedSpec && own.ownership().isStandby(ledger.entry(), storage)) {
      maintenance.skip();
      moves.standBy(ledger, location);
      return new Standby<>(pipelines, publishing).follow(layers, dependencies, ledger);
    }
    moves.arrive(layers, dependencies, ledger, location, allowance);
    new OwnershipRecord(pipelines, own).write(ledger, storage);
    moves.settleIn(ledger);
    pipelines.receiveRequests(ledger, () -> true);

    var result = apply(layers, dependencies, ledger);
    var progress = allowance.after(result.progress());
    return progress instanceof Progress.Done done
        ? moves.after(
            result
                .unfinished()
                .orElseGet(() -> finish(throwaway.noted(done, ledger), dependencies)),
            dependencies,
            ledger)
        : progress;
  }

  /** Prepares the Ledger for the spec, and then runs its stages or surveys them. */
  private StageRuns.Result apply(SpecLayers<S> layers, Dependencies dependencies, Ledger ledger) {
    var adoption =
        tenancy
            .map(it -> it.adoption(kind.name(), (CloudSpec) layers.spec()))
            .orElseGet(() -> Tenancy.adoptionByThePlatform(layers.spec()));
    var withdrawing =
        pipelines.reports() ? withdrawUnderReport(ledger) : Optional.<Progress>empty();
    if (withdrawing.isPresent()) {
      return new StageRuns.Result(withdrawing.get());
    }
    var preparation = new Preparation<>(kind, ledger, dependencies.outputs());
    preparation.recover(layers.spec(), object.status(), environment.ledgers());
    throwaway.markIfNew(layers.spec(), dependencies.outputs(), ledger);
    var adopting = preparation.adopt(layers, adoption);
    allowance.require(adopting, dependencies, ledger);

    var spec = adopting.spec();
    var basis = basisOf(spec, dependencies);
    status.history().advancing(ledger, basis);
    if (pipelines.reports()) {
      return new StageRuns.Result(reporting.survey(spec, dependencies, basis, adoption, ledger));
    }
    pipelines
        .pipeline(ledger, adoption, false, false)
        .require(preparation.lossesPermitted(adopting));
    var target = new StageRuns.Target(basis, adoption, dependencies.obstacle().isEmpty());
    return stages.advance(spec, dependencies, target, ledger);
  }

  /** Returns what the withdrawal is waiting for, or empty once there is nothing to withdraw. */
  private Optional<Progress> withdrawUnderReport(Ledger ledger) {
    status.linksFrom(ledger);
    var unfinished =
        reporting.withdraw(
            ledger, () -> false, pipelines.isDriftCheckDue(object.awaitsReconcile()));
    maintenance.skip();
    return unfinished;
  }

  private LedgerEntry.Basis basisOf(S spec, Dependencies dependencies) {
    return LedgerEntry.Basis.of(
        spec,
        ImmutableMap.<Reference, Outputs>builder()
            .putAll(cluster.followed())
            .putAll(dependencies.outputs())
            .buildKeepingLast());
  }

  /**
   * The final result once the stages are done. An object that others follow is Ready only once they
   * all have its revision.
   */
  private Progress finish(Progress.Done done, Dependencies dependencies) {
    var warned =
        new Progress.Done(
            done.outputs()
                .plus(
                    new SelectorFields(kind)
                        .warning(
                            pipelines.stored().written(),
                            object.annotation(SelectorFields.LAST_APPLIED))));
    if (object.getSpec() instanceof RolloutSpec) {
      return new RolloutTracker(
              environment.kinds(),
              pipelines.reader(),
              object,
              done.outputs().text(Status.REVISION).orElseThrow())
          .progress(warned);
    }
    // A dependency's Ledger can show a withdrawal a moment before its status does.
    return dependencies
        .obstacle()
        .or(
            () ->
                Optional.of(Failure.waitingForDependency("Its access has been withdrawn"))
                    .filter(_ -> done.outputs().is(Outputs.WITHDRAWN)))
        .map(it -> it.progress(memory.backoff()))
        .orElse(warned);
  }
}
