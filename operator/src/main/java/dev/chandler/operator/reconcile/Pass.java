package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.chandler.api.Account;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.Selectors;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.kinds.recipe.ResourceKind;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Ledgers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** One pass over one object that is to exist, of any kind. */
final class Pass<S> {

  /** After this a later spec gets its turn, as it may be what mends the trouble. */
  private static final Duration LONGEST_CHANGE_OF_PASSWORD = Duration.ofMinutes(30);

  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final JsonNode written;
  private final ObjectKey key;
  private final Watches.Reader reader;
  private final Memory memory;
  private final Services services;
  private final Report report;
  private final References references;
  private final Optional<Tenancy> tenancy;
  private final Publishing<S> publishing;
  private final Upkeep<S> upkeep;
  private final OwnLedger own;
  private final Lines<S> lines;
  private boolean needsUpkeep = true;
  private Optional<Progress.Stalled> heldRepair = Optional.empty();

  Pass(Subject<S> subject, Watches.Reader reader, Memory memory, Services services, Report report) {
    this.kind = subject.kind();
    this.object = subject.object();
    this.written = subject.written();
    this.key = ObjectKey.of(object);
    this.reader = reader;
    this.memory = memory;
    this.services = services;
    this.report = report;
    this.references = new References(key.namespace(), reader, services.ledgers());
    this.tenancy =
        object.getSpec() instanceof CloudSpec cloud ? references.tenancy(cloud) : Optional.empty();
    this.publishing = new Publishing<>(subject, tenancy, reader, services);

    this.own = new OwnLedger(object, references, services.ledgers());
    this.lines = new Lines<>(kind, object, reader, memory, services, report);
    this.upkeep = new Upkeep<>(lines, references, publishing);
    references.paceBy(
        new Pacing(kind, object, reader, report, () -> own.open().map(it -> it.entry().basis()))
            ::follow);
  }

  Progress run() {
    var checks = lines.isCheckDue(object.awaitsReconcile()) && !lines.isSuspended();
    try {
      checkAdmitted();
      keepServing();
      return finishChangeOfPassword().orElseGet(this::converge);
    } finally {
      // Last, so that credentials which the pass replaces are never missing in between.
      if (publishing.withdrawWhatIsOutdated(own::open)) {
        report.available(false);
      }
      if (needsUpkeep && kind.isManaged()) {
        keepUp(checks);
      }
    }
  }

  private Progress converge() {
    if (lines.isSuspended()) {
      return Report.SUSPENDED;
    }
    var layers = references.layers(kind, written, object.status().name() == null);
    upkeep.narrowTo(layers, false);
    kind.checkSpec(key.name(), layers);
    upkeep.narrowTo(layers, true);
    var spec = layers.spec();
    references.requireNoCycle(kind, key.name(), spec);
    kind.logic().watched(key.name(), spec).forEach(references::watch);
    var found = Dependencies.of(kind.logic(), spec, object, references, services.ledgers());
    if (kind.isCloud() && tenancy.isEmpty()) {
      throw Failure.awaiting("Waiting to see namespace " + key.namespace());
    }
    var site = Site.of(key, spec, found.outputs(), object.status().accountId(), services.ledgers());
    var custody = services.ledgers().enrol(site.address(), site.home());
    var ledger = site.open(services.ledgers());
    var needs = paced(spec, found, ledger);
    if (spec instanceof PlacedSpec && own.ownership().isStandby(ledger.entry(), custody)) {
      needsUpkeep = false;
      return new Standby<>(lines, publishing).follow(layers, needs, ledger);
    }
    claim(ledger, custody);
    var progress = advance(layers, needs, ledger);
    return progress instanceof Progress.Done done
        ? heldRepair.<Progress>map(it -> it).orElseGet(() -> finish(done, needs))
        : progress;
  }

  private Dependencies paced(S spec, Dependencies needs, Ledger ledger) {
    if (!(spec instanceof ResourceSpec resource)) {
      return needs;
    }
    var paced = new RecipeRollout(reader, references).pace(object, resource, needs, ledger.entry());
    report.following(
        requireNonNull(paced.outputs().get(ResourceKind.recipeOf(resource)))
            .text("revision")
            .orElseThrow());
    return paced;
  }

  /**
   * A namespace that loses its place in an Account gets no more changes, and no more credentials.
   */
  private void checkAdmitted() {
    if (tenancy.isPresent() && !tenancy.get().isAdmitted()) {
      services.publisher().forget(key);
      report.available(false);
      throw tenancy.get().refusal();
    }
  }

  /** Whatever is wrong with the present spec, pods go on getting what was last proven. */
  private void keepServing() {
    if (kind.isCloud() && object.status().is(Status.AVAILABLE)) {
      try {
        own.open().map(Ledger::entry).ifPresent(publishing::publish);
      } catch (Failure mayBeDrift) {
        // The line may repair the cause. If not, publishing fails again after it, and is reported.
        memory.distrust();
      }
    }
  }

  /**
   * By the spec that it began with, so that a later edit cannot keep the new password from the
   * Secret. Empty unless it is to be waited for.
   */
  private Optional<Progress> finishChangeOfPassword() {
    var ledger = object.status().password() == null ? null : own.open().orElse(null);
    var basis = ledger == null ? null : ledger.entry().basis();
    if (ledger == null
        || basis == null
        || Rotation.isBehind(ledger.entry(), object.status())
        || kind.logic()
            .passwordRules(basis.spec().as(kind.specType()))
            .filter(it -> Rotation.isUnfinished(ledger.entry(), it))
            .isEmpty()
        || own.isStandby(ledger)) {
      return Optional.empty();
    }
    var giveUp =
        Instant.ofEpochSecond(requireNonNull(ledger.entry().password()).since())
            .plus(LONGEST_CHANGE_OF_PASSWORD);
    return kind.logic()
        .lastBlueprint(ledger, kind.specType(), Outputs.NONE, Map.of())
        .map(it -> runLine(it, ledger, basis, Adoption.NOT_ASKED, false))
        .filter(
            it -> it instanceof Progress.Waiting && services.clock().instant().isBefore(giveUp));
  }

  /**
   * Makes the Ledger this cluster's and this namespace's. What it records for the first time, it
   * looks at.
   */
  private void claim(Ledger ledger, Ledgers.Custody custody) {
    if (!kind.isManaged()) {
      return;
    }
    var ownership = own.ownership();
    ownership
        .inheritance(ledger)
        .ifPresent(it -> lines.line(ledger, Adoption.NOT_ASKED, false, false).require(List.of(it)));
    if (ledger.entry().owner() == null) {
      Retention.migrate(ledger, kind);
      memory.distrust();
    }
    new Retention(object, written).observe(ledger);
    ownership.record(ledger, custody);
  }

  private Progress advance(Layers<S> layers, Dependencies needs, Ledger ledger) {
    var adoption =
        tenancy
            .map(it -> it.adoption(kind.name(), (CloudSpec) layers.spec()))
            .orElseGet(() -> Tenancy.adoptionByThePlatform(layers.spec()));
    var preparation = new Preparation<>(kind, ledger, needs.outputs(), services.tools());
    preparation.recover(layers.spec(), object.status());
    var adopting = preparation.adopt(layers, adoption);
    lines.line(ledger, adoption, false, false).require(preparation.lossesPermitted(adopting));
    var spec = adopting.spec();
    var basis =
        Entry.Basis.of(
            spec,
            ImmutableMap.<Reference, Outputs>builder()
                .putAll(needs.outputs())
                .putAll(references.presets())
                .buildKeepingLast());
    var asked = new AtomicBoolean(object.awaitsReconcile());
    Supplier<Progress> line =
        () ->
            runLine(
                lines.blueprint(spec, needs, ledger),
                ledger,
                basis,
                adoption,
                asked.getAndSet(false));
    if (!(spec instanceof CloudSpec cloud)) {
      return markingAdoption(ledger, adoption, line);
    }
    return lines
        .rotation(spec, ledger)
        .map(it -> it.around(line, object.status()))
        .orElseGet(() -> new Overlap(key, cloud, ledger, services, memory).around(line));
  }

  /**
   * An object of the cluster has no output that says so, and {@code spec.adopt} may be removed
   * later.
   */
  private Progress markingAdoption(Ledger ledger, Adoption adoption, Supplier<Progress> line) {
    var progress = line.get();
    if (progress instanceof Progress.Done
        && adoption == Adoption.ALLOWED
        && kind.isPrivileged()
        && ledger.entry().hasSpentApproval()) {
      ledger.save(Map.of(Placement.ADOPTED, ""));
    }
    return progress;
  }

  private Progress runLine(
      Blueprint blueprint, Ledger ledger, Entry.Basis basis, Adoption adoption, boolean asked) {
    var now = services.clock().instant();
    var recheck = lines.isCheckDue(asked);
    var line = lines.line(ledger, adoption, recheck, asked);
    var progress = line.advance(blueprint, basis);
    heldRepair = line.heldRepair();
    // A plan that is held may be hiding a withdrawal, even if part of its spec has been applied.
    needsUpkeep =
        !kind.isPrivileged()
            && progress instanceof Progress.Stalled stalled
            && (ledger.entry().earlier() != null
                || (stalled.held() != null && !ledger.entry().inForce()));
    lines.recordCheck(line, recheck, now);
    if (progress instanceof Progress.Done done) {
      report.reachedEnd();
      lines.publishProven(ledger, publishing);
      // A rotation waits for new pods, which must be able to start. What grants access may still
      // lack a dependency.
      if (ledger.entry().password() != null && !kind.logic().grantsAccess()) {
        report.available(true);
      }
      if (object instanceof Account account) {
        new StateCustody(account, ledger, reader, services, report)
            .keep(done.outputs().as(CloudAccount.class));
      }
      done.outputs().text(Outputs.PENDING).ifPresent(_ -> memory.wakeAt(memory.poll()));
      memory.patience().reset();
    }
    return progress;
  }

  /** What others follow is Ready once they all have it. */
  private Progress finish(Progress.Done done, Dependencies needs) {
    var warned =
        new Progress.Done(
            done.outputs()
                .plus(
                    new Selectors(kind)
                        .warning(written, object.annotation(Selectors.LAST_APPLIED))));
    if (!kind.isManaged()) {
      return new Followers(reader, object, done.outputs().text("revision").orElseThrow())
          .progress(warned);
    }
    return needs.obstacle().map(it -> it.progress(memory.patience())).orElse(warned);
  }

  private void keepUp(boolean checks) {
    try {
      own.open()
          .ifPresent(ledger -> upkeep.run(ledger, tenancy, () -> own.isStandby(ledger), checks));
    } catch (Failure later) {
      memory.wakeAt(memory.poll());
    }
  }
}
