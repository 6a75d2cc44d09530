package dev.chandler.recipes;

import dev.chandler.api.ResourceSpec;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Sizing;
import dev.chandler.core.kind.TemplateDefaults;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An input can also be left to its Recipe, or be set to null, or from a Secret or an object, where
 * no limit sees it.
 */
record ResourceSizing() implements Sizing<ResourceSpec> {
  @Override
  public TemplateDefaults templateDefaults(
      ResourceSpec spec, Map<Reference, Outputs> references, Outputs proven) {
    return Optional.ofNullable(references.get(new Reference("Recipe", spec.recipe())))
        .map(it -> it.as(RecipeOutputs.class))
        .map(it -> new Inputs(spec, it, AsFound.applies(spec, it.terms(), proven)))
        .map(it -> new InputDefaults(it).all())
        .orElse(TemplateDefaults.NONE);
  }

  @Override
  public Map<String, String> hiddenFields(ResourceSpec spec) {
    var hidden = new TreeMap<String, String>();
    spec.nulls().forEach(it -> hidden.put("inputs." + it, "nulls"));
    spec.secretInputs().keySet().forEach(it -> hidden.put("inputs." + it, "secretInputs"));
    spec.inputsFrom().keySet().forEach(it -> hidden.put("inputs." + it, "inputsFrom"));
    return hidden;
  }
}
