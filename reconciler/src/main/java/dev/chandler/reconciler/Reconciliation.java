package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.RolloutSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Failure;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Observations;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.core.kind.WatchesObjects;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ProvidesAccount;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.SelectorFields;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.Tenancy;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One reconcile of one object that has not been deleted, of any kind. */
final class Reconciliation<S> {
  /**
   * How long an unfinished password change blocks a later spec. After that the later spec is tried,
   * since it may be what fixes the stuck change.
   */
  private static final Duration LONGEST_PASSWORD_CHANGE = Duration.ofMinutes(30);

  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final JsonNode written;
  private final ObjectKey key;
  private final ClusterReader reader;
  private final Environment environment;
  private final ObjectMemory memory;
  private final StatusWriter status;

  private final ClusterObjects cluster;
  private final ReferenceResolver resolver;
  private final Optional<Tenancy> tenancy;
  private final Publishing<S> publishing;
  private final OwnLedger own;
  private final Pipelines<S> pipelines;
  private final Narrowing<S> narrowing;
  private final Maintenance<S> maintenance;
  private final Reporting<S> reporting;
  private final RevisionChoice revisions;
  private final Moves<S> moves;
  private final Allowance<S> allowance;
  private final ThrowawayReconcile<S> throwaway;

  private boolean needsMaintenance = true;
  private boolean hasAllDependencies;

  /** What keeps the object from being Ready, although its stages have run to their end. */
  private Optional<Progress> unfinished = Optional.empty();

  Reconciliation(
      StoredObject<S> stored,
      ClusterReader reader,
      Environment environment,
      ObjectMemory memory,
      StatusWriter status) {
    this.kind = stored.kind();
    this.object = stored.object();
    this.written = stored.written();
    this.key = stored.key();
    this.reader = reader;
    this.environment = environment;
    this.memory = memory;
    this.status = status;
    this.cluster = new ClusterObjects(key.namespace(), reader, environment);
    this.resolver = cluster.resolver();
    this.tenancy =
        object.getSpec() instanceof CloudSpec cloud ? resolver.tenancy(cloud) : Optional.empty();
    this.publishing = new Publishing<>(stored, tenancy, reader, environment.publisher());
    this.own = new OwnLedger(stored, cluster, environment.ledgers());
    this.pipelines = new Pipelines<>(stored, reader, environment, memory, status);
    this.narrowing =
        new Narrowing<>(kind, environment.kinds(), cluster, tenancy, pipelines.reports());
    this.maintenance = new Maintenance<>(pipelines, narrowing, publishing);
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
    cluster.readFor(revisions, object.status().name() == null);
  }

  Progress run() {
    if (!pipelines.reports() && !object.status().differences().isEmpty()) {
      // What was only reported so far is repaired now, and not at the next drift check.
      memory.forceDriftCheck();
    }
    var driftCheckDue =
        pipelines.isDriftCheckDue(object.awaitsReconcile()) && !pipelines.isSuspended();
    try {
      var expired = throwaway.keepOrExpire(tenancy.filter(Tenancy::isAdmitted).isPresent());
      requireAdmitted();
      var leaving = expired.or(moves::asFormerName);
      if (leaving.isPresent()) {
        needsMaintenance = false;
        return leaving.get();
      }
      publishLastProven();
      return pipelines.reports() ? converge() : finishPasswordChange().orElseGet(this::converge);
    } finally {
      // Withdraw last, so that credentials that this reconcile replaces are never missing.
      if (publishing.withdrawWhatIsOutdated(own::open)) {
        status.available(false);
      }
      if (needsMaintenance && kind.isManaged()) {
        maintainLastApplied(driftCheckDue);
      }
    }
  }

  /** Makes the cloud match the spec, or reports how it differs. */
  private Progress converge() {
    if (pipelines.isSuspended()) {
      return StatusWriter.SUSPENDED;
    }
    var checked = checkedSpec();
    var layers = checked.layers();
    var spec = layers.spec();
    var newest = dependencies(spec).orWaitingFor(checked.obstacle());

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
      needsMaintenance = false;
      return former.get();
    }
    if (spec instanceof PlacedSpec && own.ownership().isStandby(ledger.entry(), storage)) {
      needsMaintenance = false;
      moves.standBy(ledger, location);
      return new Standby<>(pipelines, publishing).follow(layers, dependencies, ledger);
    }
    moves.arrive(layers, dependencies, ledger, location, allowance);
    recordOwnership(ledger, storage);
    moves.settleIn(ledger);
    pipelines.receiveRequests(ledger, () -> true);
    hasAllDependencies = dependencies.obstacle().isEmpty();

    var progress = allowance.after(advance(layers, dependencies, ledger));
    return progress instanceof Progress.Done done
        ? moves.after(
            unfinished.orElseGet(() -> finish(throwaway.noted(done, ledger), dependencies)),
            dependencies,
            ledger)
        : progress;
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

  /**
   * Publishes the last proven Secrets, so that pods keep getting them whatever is wrong with the
   * current spec.
   */
  private void publishLastProven() {
    var isAvailable = object.status().is(Status.AVAILABLE);
    if (kind.isCloud() && (isAvailable || pipelines.reports())) {
      try {
        own.open()
            .ifPresent(
                ledger -> {
                  if (publishing.mayNoLongerBind(ledger.entry())) {
                    endBinding(ledger);
                  } else if (isAvailable) {
                    publishing.publish(ledger.entry());
                  }
                });
      } catch (Failure mayBeDrift) {
        // The pipeline may repair the cause. If it does not, publishing fails again after the
        // pipeline, and that failure is reported.
        memory.forceDriftCheck();
      }
    }
  }

  /** Takes another tool's resource away from pods, and from the objects that refer to this one. */
  private void endBinding(Ledger ledger) {
    status.available(false);
    publishing.withdraw(ledger.entry());
    if (!own.isStandby(ledger)) {
      new Observations(ledger).drop();
    }
  }

  /**
   * Finishes a password change using the spec that the change began with, so that a later edit
   * cannot keep the new password out of the Secret. The result is empty unless the reconcile must
   * wait for the change.
   */
  private Optional<Progress> finishPasswordChange() {
    var ledger = object.status().password() == null ? null : own.open().orElse(null);
    var basis = ledger == null ? null : ledger.entry().basis();
    if (ledger == null
        || basis == null
        || Rotation.isBehind(ledger.entry(), object.status())
        || kind.passwordRules(basis.spec().as(kind.specType()))
            .filter(it -> Rotation.isUnfinished(ledger.entry(), it))
            .isEmpty()
        || own.isStandby(ledger)) {
      return Optional.empty();
    }
    var giveUp =
        Instant.ofEpochSecond(requireNonNull(ledger.entry().password()).since())
            .plus(LONGEST_PASSWORD_CHANGE);
    return kind.lastBlueprint(ledger)
        .map(it -> runPipeline(it, ledger, basis, Adoption.NOT_ASKED, false))
        .filter(
            it -> it instanceof Progress.Waiting && environment.clock().instant().isBefore(giveUp));
  }

  private PendingReferences.Held<S> checkedSpec() {
    var layers = resolver.layers(kind, written);
    narrowing.narrowTo(layers, false);
    kind.checkSpec(key.name(), layers);
    var held = new PendingReferences<>(kind, cluster).toApply(layers, own);
    if (object.status().name() != null) {
      new Hosts<>(kind, environment).check(held.layers().spec(), own::open);
    }
    narrowing.narrowTo(layers, allowance.allowsAccessLists(layers));
    resolver.requireNoCycle(kind, key.name(), layers.spec());
    return held;
  }

  private Dependencies dependencies(S spec) {
    if (kind.logic() instanceof WatchesObjects<S> logic) {
      logic.watched(key.name(), spec).forEach(cluster::watch);
    }
    var dependencies = Dependencies.of(kind, spec, object, cluster, environment.ledgers());
    if (kind.isCloud() && tenancy.isEmpty()) {
      throw Failure.waitingForDependency("Waiting to see namespace " + key.namespace());
    }
    return dependencies;
  }

  /**
   * Records this cluster and namespace as the owners. Taking over from an earlier namespace needs
   * an approval.
   */
  private void recordOwnership(Ledger ledger, Ledgers.Storage storage) {
    if (!kind.isManaged()) {
      return;
    }
    RetainedRecord.awaitCleanup(ledger, environment.api());
    var ownership = own.ownership();
    ownership
        .inheritance(kind, ledger.entry())
        .ifPresent(
            it ->
                pipelines.pipeline(ledger, Adoption.NOT_ASKED, false, false).require(List.of(it)));
    if (ledger.entry().owner() == null) {
      Retention.migrate(ledger, kind);
      // Force a plan, so that the resources get this cluster's tag.
      memory.forceDriftCheck();
    }
    new Retention(object, written).observe(ledger);
    Handover.offer(ledger, null);
    // In this order, a deletion that comes in between finds the resources marked as retained.
    ownership.record(ledger, storage);
    ledger.record(LedgerFact.RETAINED_AT, null);
  }

  /** Runs the stages, as many times as a change of password or of Secret needs. */
  private Progress advance(SpecLayers<S> layers, Dependencies dependencies, Ledger ledger) {
    var adoption =
        tenancy
            .map(it -> it.adoption(kind.name(), (CloudSpec) layers.spec()))
            .orElseGet(() -> Tenancy.adoptionByThePlatform(layers.spec()));
    if (pipelines.reports()) {
      status.linksFrom(ledger);
      var withdrawing =
          reporting.withdraw(
              ledger, () -> false, pipelines.isDriftCheckDue(object.awaitsReconcile()));
      needsMaintenance = false;
      if (withdrawing.isPresent()) {
        return withdrawing.get();
      }
    }
    var preparation = new Preparation<>(kind, ledger, dependencies.outputs());
    preparation.recover(layers.spec(), object.status(), environment.ledgers());
    throwaway.markIfNew(layers.spec(), dependencies.outputs(), ledger);
    var adopting = preparation.adopt(layers, adoption);
    allowance.require(adopting, dependencies, ledger);

    var spec = adopting.spec();
    var basis =
        LedgerEntry.Basis.of(
            spec,
            ImmutableMap.<Reference, Outputs>builder()
                .putAll(cluster.followed())
                .putAll(dependencies.outputs())
                .buildKeepingLast());
    status.history().advancing(ledger, basis);
    if (pipelines.reports()) {
      return reporting.survey(spec, dependencies, basis, adoption, ledger);
    }
    pipelines
        .pipeline(ledger, adoption, false, false)
        .require(preparation.lossesPermitted(adopting));
    var asked = new AtomicBoolean(object.awaitsReconcile());
    Supplier<Progress> stages =
        () ->
            runPipeline(
                pipelines.blueprint(spec, dependencies, ledger),
                ledger,
                basis,
                adoption,
                asked.getAndSet(false));
    if (!(spec instanceof CloudSpec cloud)) {
      return markingAdoption(ledger, adoption, stages);
    }
    return pipelines
        .rotation(spec, ledger)
        .map(it -> it.around(stages, object.status()))
        .orElseGet(
            () ->
                new Overlap(key, cloud, ledger, pipelines.consumers(ledger), memory)
                    .around(stages));
  }

  /**
   * Runs the stages, and saves an adoption by a privileged kind in the Ledger. Such a kind has no
   * output that records an adoption, and {@code spec.adopt} may be removed later.
   */
  private Progress markingAdoption(Ledger ledger, Adoption adoption, Supplier<Progress> stages) {
    var progress = stages.get();
    if (progress instanceof Progress.Done
        && adoption == Adoption.ALLOWED
        && kind.isPrivileged()
        && ledger.entry().hasSpentApproval()) {
      ledger.save(Map.of(Outputs.ADOPTED, ""));
    }
    return progress;
  }

  private Progress runPipeline(
      Blueprint blueprint,
      Ledger ledger,
      LedgerEntry.Basis basis,
      Adoption adoption,
      boolean asked) {
    var started = environment.clock().instant();
    var recheck = pipelines.isDriftCheckDue(asked);
    var pipeline = pipelines.pipeline(ledger, adoption, recheck, asked);
    var before = ledger.entry();
    var progress = pipeline.advance(blueprint, basis);
    if (before.isBound() && ledger.entry().proven() == null) {
      publishing.withdraw(before);
    }
    unfinished = pipeline.heldRepair().<Progress>map(it -> it).or(pipeline::unfinishedLink);
    // A held plan may block a withdrawal of access, even if part of its spec has been applied.
    needsMaintenance =
        !kind.isPrivileged()
            && switch (progress) {
              case Progress.Stalled stalled ->
                  ledger.entry().earlier() != null
                      || (stalled.held() != null && !ledger.entry().inForce());
              case Progress.Waiting waiting ->
                  waiting.reason() == Reason.WaitingForDependency
                      && kind.answersRequests()
                      && ledger.entry().earlier() != null;
              case Progress.Done _ -> false;
            };
    pipelines.recordDriftCheck(pipeline, recheck, started);
    if (progress instanceof Progress.Done done) {
      afterLastStage(done.outputs(), ledger);
      if (pipeline.unfinishedLink().isEmpty()) {
        memory.backoff().reset();
      }
    }
    return progress;
  }

  private void afterLastStage(Outputs outputs, Ledger ledger) {
    status.reachedEnd();
    ledger.record(LedgerFact.WITHDRAWALS, null);
    Handover.marked(ledger, environment.clock().instant());
    pipelines.publishProven(ledger, publishing);
    // A rotation waits for new pods, which can start only if the object is Available. An object
    // that grants access also reaches the end while it lacks a dependency.
    if (ledger.entry().password() != null
        && (!kind.grantsAccess() || (hasAllDependencies && !ledger.entry().hasLostAccess()))) {
      status.available(true);
    }
    if (kind.logic() instanceof ProvidesAccount) {
      new StateOwnership(object, ledger, reader, environment, status).maintain(outputs);
    }
    if (outputs.text(Outputs.PENDING).isPresent() || outputs.is(Outputs.RETRY)) {
      memory.requeueBy(memory.nextPoll());
    }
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
                        .warning(written, object.annotation(SelectorFields.LAST_APPLIED))));
    if (object.getSpec() instanceof RolloutSpec) {
      return new RolloutTracker(
              environment.kinds(),
              reader,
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

  private void maintainLastApplied(boolean driftCheckDue) {
    try {
      own.open()
          .filter(moves::reclaims)
          .ifPresent(
              ledger -> {
                BooleanSupplier isStandby = () -> own.isStandby(ledger);
                if (ledger.entry().basis() != null) {
                  pipelines.receiveRequests(ledger, () -> !isStandby.getAsBoolean());
                  status.linksFrom(ledger);
                }
                if (pipelines.reports() || ledger.entry().isBound()) {
                  var _ = reporting.withdraw(ledger, isStandby, driftCheckDue);
                } else {
                  maintenance.run(ledger, isStandby, driftCheckDue);
                }
              });
    } catch (Failure retriedLater) {
      memory.requeueBy(memory.nextPoll());
    }
  }
}
