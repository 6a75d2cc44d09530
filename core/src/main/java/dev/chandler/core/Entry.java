package dev.chandler.core;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of a Ledger. Its JSON is a stored format: add to it, and migrate any other change.
 *
 * @param saved what blueprints asked to save
 * @param stored what steps keep for themselves, such as OpenTofu state
 * @param proven the result of the last pass that reached the end, while that is still there
 */
public record Entry(
    Map<String, String> saved,
    Map<String, String> stored,
    Map<String, StageRecord> stages,
    @Nullable Proven proven) {
  static final Entry EMPTY = new Entry(Map.of(), Map.of(), Map.of(), null);

  /** A stage whose step, as it was with this fingerprint, has been applied. */
  public record StageRecord(String fingerprint, Outputs outputs, boolean proven) {}

  /** What dependents and pods may rely on. */
  public record Proven(Outputs outputs, @Nullable Binding binding) {}

  Entry withSaved(Map<String, String> more) {
    var all = new HashMap<>(more);
    all.putAll(saved);
    return new Entry(all, stored, stages, proven);
  }

  Entry withStored(String name, @Nullable String value) {
    return new Entry(saved, with(stored, name, value), stages, proven);
  }

  Entry withStage(String name, @Nullable StageRecord record) {
    return new Entry(saved, stored, with(stages, name, record), proven);
  }

  Entry withProven(@Nullable Proven result) {
    return new Entry(saved, stored, stages, result);
  }

  private static <V> Map<String, V> with(Map<String, V> map, String key, @Nullable V value) {
    var copy = new HashMap<>(map);
    copy.compute(key, (_, _) -> value);
    return copy;
  }

  @Override
  public String toString() {
    return "Entry" + stages.keySet();
  }
}
