package dev.chandler.reconciler;

import dev.chandler.api.Annotations;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StagePipeline;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import java.time.Instant;
import java.util.Optional;

/** Makes the blueprints and pipelines of one reconcile, and records what their runs have shown. */
record Pipelines<S>(
    StoredObject<S> stored,
    ClusterReader reader,
    Environment environment,
    ObjectMemory memory,
    StatusWriter status) {
  Blueprint blueprint(S spec, Dependencies dependencies, Ledger ledger) {
    var blueprint =
        stored
            .kind()
            .logic()
            .blueprint(
                spec,
                BlueprintContext.of(
                    ledger, stored.object().getMetadata().getGeneration(), dependencies.outputs()));
    status.describe(blueprint, ledger);
    return blueprint;
  }

  StagePipeline pipeline(Ledger ledger, Adoption adoption, boolean recheck, boolean asked) {
    var options =
        new ReconcileOptions(
            recheck, asked, stored.object().annotation(Annotations.APPROVE), adoption);
    return new StagePipeline(ledger, environment.names(), memory.backoff(), options, status);
  }

  /**
   * A Ready object can have an optional plan. Only a drift check would carry out an approval of
   * that.
   */
  boolean isDriftCheckDue(boolean asked) {
    var object = stored.object();
    var optional = object.status().is(Status.READY) ? object.status().plan() : null;
    return asked
        || (optional != null && optional.id().equals(object.annotation(Annotations.APPROVE)))
        || memory.isDriftCheckDue();
  }

  /** Empty if the object has no password under this spec. */
  Optional<Rotation> rotation(S spec, Ledger ledger) {
    return stored
        .kind()
        .passwordRules(spec)
        .map(
            rules ->
                new Rotation(
                    new PasswordSources(stored.key(), (CloudSpec) spec, rules, reader),
                    stored.object().annotation(Annotations.ROTATE),
                    ledger,
                    environment.consumers(),
                    environment.clock(),
                    memory));
  }

  boolean isSuspended() {
    return stored.object().getSpec() instanceof ManagedSpec managed && managed.suspends();
  }

  /** A drift check that failed is made again by the next reconcile. */
  void recordDriftCheck(StagePipeline pipeline, boolean wasDue, Instant started) {
    if (pipeline.hasFailedCheck()) {
      memory.forceDriftCheck();
    } else if (wasDue) {
      memory.checkedDriftAt(started);
    }
  }

  /** Call this when a pipeline has reached its end, and so has seen the Ledger's password work. */
  void publishProven(Ledger ledger, Publishing<S> publishing) {
    ledger.record(LedgerFact.PASSWORD_REPLACED, null);
    publishing.publish(ledger.entry());
    status.published(ledger.entry().password());
  }
}
