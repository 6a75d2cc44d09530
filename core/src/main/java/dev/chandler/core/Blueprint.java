package dev.chandler.core;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;

/**
 * The stages that bring one object to its desired state, and the binding that results.
 *
 * @param save choices that must never change, such as a derived name; they are written to the
 *     Ledger before the first stage starts
 * @param known the outputs that are known before any stage runs; each stage adds to them
 * @param binding computes what pods get from the final outputs; gives empty if the kind has no
 *     Secret
 */
public record Blueprint(
    Map<String, String> save,
    Outputs known,
    List<Stage> stages,
    Function<Outputs, Optional<Binding>> binding) {
  /** Builds each stage's step from the known outputs and those in the Ledger. It runs no stage. */
  public SequencedMap<Stage, Step> steps(LedgerEntry entry) {
    var steps = new LinkedHashMap<Stage, Step>();
    var outputs = known;
    for (var stage : stages) {
      steps.put(stage, stage.step().apply(outputs));
      var record = entry.stages().get(stage.name());
      outputs = record == null ? outputs : outputs.plus(record.outputs());
    }
    return steps;
  }
}
