package dev.chandler.core;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;

/**
 * The work for one object.
 *
 * @param save choices that must never change, such as a derived name; they are in the Ledger before
 *     the first stage starts
 * @param known the outputs that need no stage; each stage adds to them
 * @param binding what pods get, from the final outputs; empty if the kind has no Secret
 */
public record Blueprint(
    Map<String, String> save,
    Outputs known,
    List<Stage> stages,
    Function<Outputs, Optional<Binding>> binding) {
  /** Each stage's step, from the outputs that are known without running any. */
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
