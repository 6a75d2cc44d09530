package dev.chandler.operator.reconcile;

import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Fact;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import java.time.Instant;
import java.util.Optional;

/**
 * Makes one object's blueprints and lines for a pass, and says when they are to check for drift.
 */
record Lines<S>(
    KindType<S, ?> kind,
    ChandlerObject<S> object,
    Watches.Reader reader,
    Memory memory,
    Services services,
    Report report) {
  Blueprint blueprint(S spec, Dependencies needs, Ledger ledger) {
    var blueprint =
        kind.logic()
            .blueprint(
                spec, Context.of(ledger, object.getMetadata().getGeneration(), needs.outputs()));
    report.follow(blueprint, ledger);
    return blueprint;
  }

  Line line(Ledger ledger, Adoption adoption, boolean recheck, boolean asked) {
    return new Line(
        ledger,
        services.tools(),
        memory.patience(),
        new Orders(recheck, asked, object.annotation(Annotations.APPROVE), adoption),
        report);
  }

  /** An approval of a plan that holds up nothing takes a check to carry out. */
  boolean isCheckDue(boolean asked) {
    var optional = object.status().is(Status.READY) ? object.status().plan() : null;
    return asked
        || (optional != null && optional.id().equals(object.annotation(Annotations.APPROVE)))
        || memory.isDue(
            services.drift().nextCheck(ObjectKey.of(object), memory.checked()),
            services.clock().instant());
  }

  /** Empty if the object has no password under this spec. */
  Optional<Rotation> rotation(S spec, Ledger ledger) {
    return kind.logic()
        .passwordRules(spec)
        .map(
            rules ->
                new Rotation(
                    new PasswordSources(ObjectKey.of(object), (CloudSpec) spec, rules, reader),
                    object.annotation(Annotations.ROTATE),
                    ledger,
                    services,
                    memory));
  }

  boolean isSuspended() {
    return object.getSpec() instanceof ManagedSpec managed && managed.suspends();
  }

  /** A check that could not be made is left to the next pass. */
  void recordCheck(Line line, boolean wasDue, Instant started) {
    if (line.hasFailedCheck()) {
      memory.distrust();
    } else if (wasDue) {
      memory.checkedAt(started);
    }
  }

  /** For a line that has reached its end, and so has seen the Ledger's password work. */
  void publishProven(Ledger ledger, Publishing<S> publishing) {
    ledger.record(Fact.PASSWORD_REPLACED, null);
    publishing.publish(ledger.entry());
    report.published(ledger.entry().password());
  }
}
