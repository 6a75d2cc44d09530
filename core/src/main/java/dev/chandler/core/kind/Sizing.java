package dev.chandler.core.kind;

import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How large a spec really makes its resource, where its fields alone do not say. A Preset's limits
 * and an Account's quotas are checked against this.
 */
public interface Sizing<S> {
  /**
   * An amount that a quota can add up under this name. It takes the place of a field of the same
   * name.
   *
   * @param fields the fields that it comes from, with the one to name in a message first
   * @param usualMax a greater amount is more likely a mistake than a need
   * @param follows another object of the kind and namespace, whose amount this one grows to match
   */
  record Amount(
      String name, long value, List<String> fields, long usualMax, @Nullable String follows) {}

  /**
   * The values that the resource has or will get in place of those in the spec, by field: a default
   * that depends on the Account, what it takes from another object, and what cannot shrink.
   *
   * @param references may lack any of the spec's references, as when there is no cluster
   * @param proven the object's own outputs as last proven, if any
   */
  default Map<String, Object> actualFields(
      S spec, Map<Reference, Outputs> references, Outputs proven) {
    return Map.of();
  }

  /** What the spec's template fills in. The parameters are those of {@link #actualFields}. */
  default TemplateDefaults templateDefaults(
      S spec, Map<Reference, Outputs> references, Outputs proven) {
    return TemplateDefaults.NONE;
  }

  /** For a field that the cloud raises by itself, the field that says how far. */
  default Map<String, String> ceilings() {
    return Map.of();
  }

  /** For a field whose value the spec takes from out of sight, the field that says so. */
  default Map<String, String> hiddenFields(S spec) {
    return Map.of();
  }

  /** The amounts of a spec that has its {@link #actualFields}. The names are always the same. */
  default List<Amount> amounts(S spec) {
    return List.of();
  }
}
