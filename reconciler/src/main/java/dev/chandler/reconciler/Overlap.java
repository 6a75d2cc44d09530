package dev.chandler.reconciler;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.Consumers;
import java.util.function.Supplier;

/**
 * Ends an overlap once the last pod that started before a change to the object's Secret has been
 * deleted. During an overlap, the object keeps such pods working: for example, a role still trusts
 * its former delivery.
 */
record Overlap(
    ObjectKey object, CloudSpec spec, Ledger ledger, Consumers consumers, ObjectMemory memory) {
  Progress around(Supplier<Progress> stages) {
    var progress = stages.get();
    if (!(progress instanceof Progress.Done done)) {
      return progress;
    }
    var change = done.outputs().text(Outputs.OVERLAP_OF).orElse(null);
    if (change == null) {
      ledger.record(LedgerFact.ENDED_OVERLAP, null);
      return progress;
    }
    var holders = consumers.podsBehind(object, spec.secret());
    if (!holders.isEmpty()) {
      memory.requeueBy(memory.nextPoll());
      return new Progress.Done(
          done.outputs()
              .plus(
                  Outputs.note(
                      "overlap",
                      "The earlier credentials still work, until these pods have been replaced: "
                          + Joiner.on(", ").join(Iterables.limit(holders, 5)))));
    }
    ledger.record(LedgerFact.ENDED_OVERLAP, change);
    return around(stages);
  }
}
