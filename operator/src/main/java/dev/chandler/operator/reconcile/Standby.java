package dev.chandler.operator.reconcile;

import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Fact;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.kinds.Layers;
import java.time.Duration;
import java.util.Optional;

/** The pass of an object that another cluster owns. It only publishes what that one has proven. */
record Standby<S>(Lines<S> lines, Publishing<S> publishing) {
  private static final Duration POLL = Duration.ofSeconds(15);

  Progress follow(Layers<S> layers, Dependencies needs, Ledger ledger) {
    lines.report().standingBy();
    var entry = ledger.entry();
    var spec =
        entry
            .recorded(Fact.ADOPTED_WITH)
            .map(Json::read)
            .map(layers::adopting)
            .orElse(layers)
            .spec();
    var blueprint = lines.blueprint(spec, needs, ledger);
    publishing.publish(entry);
    var next = lines.services().clock().instant().plus(POLL);
    lines.report().available(entry.proven() != null);
    if (entry.password() != null) {
      // The owner may change it at any time.
      lines.memory().wakeAt(next);
    }
    if (entry.proven() == null
        || entry.basis() == null
        || !entry.isSettled(blueprint)
        || !entry.basis().spec().equals(Outputs.of(spec))) {
      return new Progress.Waiting(
          Reason.Standby,
          "Another cluster owns the state, and has not applied this spec. Apply it there, or run chandler takeover here",
          next,
          null);
    }
    var proven = entry.proven().outputs();
    return tryLogin(blueprint, proven, ledger)
        .or(() -> needs.obstacle().map(it -> it.progress(lines.memory().patience())))
        .orElse(new Progress.Done(proven));
  }

  private Optional<Progress> tryLogin(Blueprint blueprint, Outputs proven, Ledger ledger) {
    var object = lines.object();
    if (!lines.isCheckDue(object.awaitsReconcile()) && object.status().is(Status.READY)) {
      return Optional.empty();
    }
    var trouble =
        lines.line(ledger, Adoption.NOT_ASKED, true, false).proveBinding(blueprint, proven);
    lines.memory().checkedAt(lines.services().clock().instant());
    return trouble;
  }
}
