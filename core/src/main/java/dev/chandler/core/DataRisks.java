package dev.chandler.core;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Says, for each field of a kind's spec, whether changing the field can lose data. A field is named
 * by its path, such as {@code overrides.port}, and its risk also applies to all fields nested in
 * it.
 */
public record DataRisks(Map<String, Risk> byField) {
  public static final DataRisks NONE = new DataRisks(Map.of());

  /** What a change to a field can do to data, and so whether the Guard holds it for approval. */
  public enum Risk {
    /** The change loses no data. */
    NONE,
    /** The change replaces or deletes something that holds data. The Guard holds the plan. */
    DESTROYS,
    /**
     * The change makes the resource keep less data, as a shorter retention does. The Guard holds
     * the plan.
     */
    KEEPS_LESS,
    /**
     * The change lets a later deletion lose data, and shows in no plan of cloud resources. It needs
     * no approval in the object's own spec. If it comes from a Preset, the Guard holds it.
     */
    PERMITS_LOSS
  }

  /** Adds fields, which are separated by white space. */
  public DataRisks and(Risk risk, String fields) {
    var all = new TreeMap<>(byField);
    Splitter.on(CharMatcher.whitespace())
        .omitEmptyStrings()
        .split(fields)
        .forEach(
            it ->
                Preconditions.checkArgument(all.put(it, risk) == null, "%s is decided twice", it));
    return new DataRisks(all);
  }

  public Set<String> fields(Risk risk) {
    return Maps.filterValues(byField, risk::equals).keySet();
  }
}
