package dev.chandler.operator.reconcile;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Fact;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.operator.cluster.ObjectKey;
import java.util.function.Supplier;

/**
 * Ends what an object keeps up for the pods that started before a change of its Secret, such as a
 * role's trust in its former delivery, once the last of them has gone.
 */
record Overlap(ObjectKey object, CloudSpec spec, Ledger ledger, Services services, Memory memory) {
  Progress around(Supplier<Progress> line) {
    var progress = line.get();
    if (!(progress instanceof Progress.Done done)) {
      return progress;
    }
    var change = done.outputs().text(Outputs.OVERLAP_OF).orElse(null);
    if (change == null) {
      ledger.record(Fact.ENDED_OVERLAP, null);
      return progress;
    }
    var holders = services.consumers().podsBehind(object, spec.secret());
    if (!holders.isEmpty()) {
      memory.wakeAt(memory.poll());
      return new Progress.Done(
          done.outputs()
              .plus(
                  Outputs.note(
                      "overlap",
                      "What it gave pods before still works, until these have been replaced: "
                          + Joiner.on(", ").join(Iterables.limit(holders, 5)))));
    }
    ledger.record(Fact.ENDED_OVERLAP, change);
    return around(line);
  }
}
