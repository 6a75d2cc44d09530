package dev.chandler.reconciler;

import dev.chandler.api.Status;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Observations;

/** Keeps an object's last proven Secrets published, for as long as it may have them. */
record ProvenSecrets<S>(Pipelines<S> pipelines, OwnLedger own, Publishing<S> publishing) {
  /** Publishes them, so that pods keep getting them whatever is wrong with the current spec. */
  void publish() {
    var isAvailable = pipelines.stored().object().status().is(Status.AVAILABLE);
    if (!pipelines.stored().kind().isCloud() || !(isAvailable || pipelines.reports())) {
      return;
    }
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
      pipelines.memory().forceDriftCheck();
    }
  }

  /** Call this after the stages, so that credentials that they replace are never missing. */
  void withdrawWhatIsOutdated() {
    if (publishing.withdrawWhatIsOutdated(own::open)) {
      pipelines.status().available(false);
    }
  }

  /** Takes another tool's resource away from pods, and from the objects that refer to this one. */
  private void endBinding(Ledger ledger) {
    pipelines.status().available(false);
    publishing.withdraw(ledger.entry());
    if (!own.isStandby(ledger)) {
      new Observations(ledger).drop();
    }
  }
}
