package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.secrets.Publisher;
import java.time.Duration;
import java.util.Optional;

/** One pass over one object that is to exist, of any kind. */
final class Pass<S> {
  private static final Duration STANDBY_POLL = Duration.ofSeconds(15);

  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final S spec;
  private final ObjectKey key;
  private final Watches.Reader reader;
  private final Memory memory;
  private final Services services;
  private final Report report;
  private final References references;

  Pass(
      KindType<S, ?> kind,
      ChandlerObject<S> object,
      Watches.Reader reader,
      Memory memory,
      Services services,
      Report report) {
    this.kind = kind;
    this.object = object;
    this.spec = object.getSpec();
    this.key = ObjectKey.of(object);
    this.reader = reader;
    this.memory = memory;
    this.services = services;
    this.report = report;
    this.references = new References(key.namespace(), reader, services.ledgers());
  }

  Progress run() {
    var tenancy = checkAdmitted();
    keepServing();
    if (spec instanceof CloudSpec cloud && cloud.suspends()) {
      return Report.SUSPENDED;
    }
    kind.checkSpec(spec);
    var awaited = awaited(tenancy);
    if (awaited.isPresent()) {
      return awaited.get();
    }
    var outputs = Maps.toMap(kind.logic().references(spec), references::outputs);
    var site = Site.of(key, spec, outputs, object.status().accountId(), services.ledgers());
    var standby = services.ledgers().enrol(site.address(), site.home());
    var ledger = services.ledgers().open(site.address(), site.home());
    var blueprint =
        kind.logic()
            .blueprint(spec, Context.of(ledger, object.getMetadata().getGeneration(), outputs));
    report.follow(blueprint, ledger);
    return standby
        ? standBy(blueprint, ledger)
        : advance(blueprint, ledger, Entry.Basis.of(spec, outputs), tenancy);
  }

  /**
   * A namespace that loses its place in an Account gets no more changes, and no more credentials.
   */
  private Optional<Tenancy> checkAdmitted() {
    var tenancy =
        spec instanceof CloudSpec cloud ? references.tenancy(cloud) : Optional.<Tenancy>empty();
    if (tenancy.isPresent() && !tenancy.get().isAdmitted()) {
      services.publisher().forget(key);
      report.available(false);
      throw tenancy.get().refusal();
    }
    return tenancy;
  }

  /** Whatever is wrong with the present spec, pods go on getting what was last proven. */
  private void keepServing() {
    var accountId = object.status().accountId();
    if (kind.isCloud() && accountId != null && object.status().is(Status.AVAILABLE)) {
      try {
        publish(services.ledgers().open(services.ledgers().address(key, accountId)));
      } catch (Failure mayBeDrift) {
        // The line may repair the cause. If not, publishing fails again after it, and is reported.
        memory.distrust();
      }
    }
  }

  private Optional<Progress> awaited(Optional<Tenancy> tenancy) {
    var meanwhile =
        object.status().is(Status.AVAILABLE)
            ? ". Until then the last spec that worked stays in force, with all that it allowed"
            : "";
    return references
        .awaited(kind.logic().references(spec), object.status().name() == null)
        .or(
            () ->
                Optional.of("Waiting to see namespace " + key.namespace())
                    .filter(_ -> kind.isCloud() && tenancy.isEmpty()))
        .map(what -> Progress.Waiting.forEvent(Reason.WaitingForDependency, what + meanwhile));
  }

  private Progress advance(
      Blueprint blueprint, Ledger ledger, Entry.Basis basis, Optional<Tenancy> tenancy) {
    var now = services.clock().instant();
    var recheck =
        object.awaitsReconcile() || !services.drift().nextCheck(key, memory.checked()).isAfter(now);
    var adoption =
        tenancy.map(it -> it.adoption(kind.name(), (CloudSpec) spec)).orElse(Adoption.NOT_ASKED);
    var orders = new Orders(recheck, object.annotation(Annotations.APPROVE), adoption);
    var progress =
        new Line(ledger, services.tools(), memory.patience(), orders, report)
            .advance(blueprint, basis);
    if (recheck) {
      memory.checkedAt(now);
    }
    if (progress instanceof Progress.Done done) {
      publish(ledger);
      if (object instanceof Account account) {
        new StateCustody(account, services, report).keep(done.outputs().as(CloudAccount.class));
      }
      memory.patience().reset();
    }
    return progress;
  }

  /** Another cluster owns the state. This one only publishes what that one has proven. */
  private Progress standBy(Blueprint blueprint, Ledger ledger) {
    report.standingBy();
    publish(ledger);
    var entry = ledger.entry();
    report.available(entry.proven() != null);
    if (entry.proven() != null
        && entry.basis() != null
        && entry.isSettled(blueprint)
        && entry.basis().spec().equals(Outputs.of(spec))) {
      return new Progress.Done(entry.proven().outputs());
    }
    var what =
        "Another cluster owns the state, and has not applied this spec. Apply it there, or run chandler takeover here";
    return new Progress.Waiting(
        Reason.Standby, what, services.clock().instant().plus(STANDBY_POLL), null);
  }

  private void publish(Ledger ledger) {
    var proven = ledger.entry().proven();
    if (proven != null && proven.binding() != null && spec instanceof CloudSpec cloud) {
      var logic = kind.logic();
      var tools = services.tools();
      var source =
          new Publisher.Source(
              object,
              proven.binding(),
              requireNonNullElse(cloud.secret(), SecretOptions.NONE),
              terms -> logic.issue(terms, tools));
      source
          .secretNames()
          .forEach(name -> reader.subscribe(ObjectKey.secret(key.namespace(), name)));
      services.publisher().publish(source);
    }
  }
}
