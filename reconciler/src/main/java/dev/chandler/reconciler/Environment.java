package dev.chandler.reconciler;

import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Ledger;
import dev.chandler.core.NameRegistry;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StagePipeline;
import dev.chandler.manifests.Kinds;
import dev.chandler.reconciler.cluster.Consumers;
import dev.chandler.reconciler.cluster.EventRecorder;
import dev.chandler.reconciler.cluster.ObjectApi;
import dev.chandler.reconciler.cluster.Publisher;
import dev.chandler.reconciler.history.Histories;
import dev.chandler.reconciler.ledger.Ledgers;
import dev.chandler.reconciler.quota.Tallies;
import java.time.InstantSource;

/**
 * The kinds, and the outside systems that the reconciler itself calls. Each kind holds its own
 * gateways to the cloud.
 */
public record Environment(
    Kinds kinds,
    ObjectApi api,
    Ledgers ledgers,
    NameRegistry names,
    Tallies tallies,
    Publisher publisher,
    Consumers consumers,
    EventRecorder events,
    Histories histories,
    InstantSource clock) {
  /** A pipeline for planning on a draft of a Ledger. It has no approval, and reports to nobody. */
  StagePipeline planner(Ledger draft, Adoption adoption) {
    return new StagePipeline(
        draft,
        names,
        new Backoff(clock),
        new ReconcileOptions(true, true, "", adoption),
        new StagePipeline.Observer() {});
  }
}
