package dev.chandler.recipes;

import dev.chandler.api.ResourceSpec;
import dev.chandler.core.kind.Sizing;
import java.util.Map;
import java.util.TreeMap;

/** An input can also be set to null, or from a Secret or an object, where no limit sees it. */
record ResourceSizing() implements Sizing<ResourceSpec> {
  @Override
  public Map<String, String> hiddenFields(ResourceSpec spec) {
    var hidden = new TreeMap<String, String>();
    spec.nulls().forEach(it -> hidden.put("inputs." + it, "nulls"));
    spec.secretInputs().keySet().forEach(it -> hidden.put("inputs." + it, "secretInputs"));
    spec.inputsFrom().keySet().forEach(it -> hidden.put("inputs." + it, "inputsFrom"));
    return hidden;
  }
}
