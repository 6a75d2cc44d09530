package dev.chandler.reconciler;

import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What objects of other namespaces have withdrawn since the Ledger's basis was applied. The basis
 * alone would give that access back if such an object were then deleted with its resource retained.
 */
final class Withdrawals {
  private record Recorded(Map<String, Outputs> byReference) {}

  private Withdrawals() {}

  /** Records the outputs that maintenance uses in place of the basis's. */
  static void record(Ledger ledger, Map<Reference, Outputs> narrowed) {
    var own = ledger.address().namespace();
    var shared = new TreeMap<String, Outputs>();
    narrowed.forEach(
        (reference, outputs) -> {
          if (!reference.namespace(own).equals(own) || outputs.text(Outputs.MOVED_TO).isPresent()) {
            shared.put(reference.toString(), outputs);
          }
        });
    ledger.record(
        LedgerFact.WITHDRAWALS, shared.isEmpty() ? null : Json.write(new Recorded(shared)));
  }

  /** The outputs of an object that has withdrawn access, and has been deleted since. */
  static Optional<Outputs> byDeleted(
      Reference reference, LedgerEntry entry, ClusterObjects cluster) {
    return entry
        .recorded(LedgerFact.WITHDRAWALS)
        .map(it -> Json.read(it, Recorded.class).byReference().get(reference.toString()))
        .filter(_ -> cluster.find(reference).isEmpty());
  }
}
