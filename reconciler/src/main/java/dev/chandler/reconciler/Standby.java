package dev.chandler.reconciler;

import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.manifests.SpecLayers;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Reconciles an object that another cluster owns. It changes nothing, and publishes what that
 * cluster has proven.
 */
record Standby<S>(Pipelines<S> pipelines, Publishing<S> publishing) {
  private static final Duration POLL = Duration.ofSeconds(15);

  Progress follow(SpecLayers<S> layers, Dependencies dependencies, Ledger ledger) {
    pipelines.status().standingBy();
    var entry = ledger.entry();
    var spec = layers.withAdoptedSettings(entry).spec();
    var blueprint = pipelines.blueprint(spec, dependencies, ledger);
    var next = now().plus(POLL);
    // The owning cluster may be withholding this resource from a new namespace that has the same
    // name as an earlier one.
    if (entry.recorded(LedgerFact.RETAINED_AT).isPresent()
        && !pipelines.stored().object().status().is(Status.AVAILABLE)) {
      return new Progress.Waiting(
          Reason.Standby,
          "Another cluster owns the state, and no object there uses this resource. Apply the object there, or run chandler takeover here",
          next,
          null);
    }
    publishing.publish(entry);
    var isUsable = entry.proven() != null && !publishing.mayNoLongerBind(entry);
    pipelines.status().available(isUsable);
    if (entry.password() != null) {
      // Keep polling, because the owning cluster may change the password at any time.
      pipelines.memory().requeueBy(next);
    }
    // Under Report nothing is applied, so it is enough that the owner's last survey has passed.
    var isInEffect =
        pipelines.reports()
            ? entry.recorded(LedgerFact.SURVEYED).isPresent()
            : entry.basis() != null
                && entry.isSettled(blueprint)
                && entry.basis().spec().equals(Outputs.of(spec));
    // The owner may have set a password, and stopped before it recorded a Secret with that.
    var rules = pipelines.stored().kind().passwordRules(spec);
    var isRotating = rules.filter(it -> Rotation.isUnfinished(entry, it)).isPresent();
    if (entry.proven() == null || !isUsable || !isInEffect || isRotating) {
      return new Progress.Waiting(
          Reason.Standby,
          "Another cluster owns the state, and has not applied this spec. Apply it there, or run chandler takeover here",
          next,
          null);
    }
    var proven = entry.proven().outputs();
    return tryLogin(blueprint, proven, ledger)
        .or(() -> dependencies.obstacle().map(it -> it.progress(pipelines.memory().backoff())))
        .orElse(new Progress.Done(proven));
  }

  private Optional<Progress> tryLogin(Blueprint blueprint, Outputs proven, Ledger ledger) {
    var object = pipelines.stored().object();
    if (!pipelines.isDriftCheckDue(object.awaitsReconcile()) && object.status().is(Status.READY)) {
      return Optional.empty();
    }
    var trouble =
        pipelines.pipeline(ledger, Adoption.NOT_ASKED, true, false).proveBinding(blueprint, proven);
    pipelines.memory().checkedDriftAt(now());
    return trouble;
  }

  private Instant now() {
    return pipelines.environment().clock().instant();
  }
}
