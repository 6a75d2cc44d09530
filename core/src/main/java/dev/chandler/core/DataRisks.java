package dev.chandler.core;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The decision, for each field of a kind's spec, whether a change to it can lose data. A field is
 * named by its path, such as {@code overrides.port}, and a decision covers all below it.
 */
public record DataRisks(Map<String, Risk> byField) {
  public static final DataRisks NONE = new DataRisks(Map.of());

  /** What a change can do, and so what stands in its way. */
  public enum Risk {
    /** It loses nothing. */
    NONE,
    /** It replaces or deletes something that holds data. The guard holds that plan. */
    DESTROYS,
    /** It makes the resource keep less. The guard holds that plan. */
    KEEPS_LESS,
    /**
     * It lets a later deletion lose data, and shows in no plan of the cloud's. The object's own
     * spec may say so. If it comes from a Preset, the guard holds it.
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
