package dev.chandler.recipes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.core.kind.TemplateDefaults;
import dev.chandler.tofu.hcl.VariableDefaults;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/**
 * What a Resource's inputs come to with the defaults of its Recipe, and below those, of the module.
 * A variable that the team cannot set is the Recipe's own affair, and is left out.
 */
record InputDefaults(Inputs inputs) {

  TemplateDefaults all() {
    var recipe = inputs.recipeOutputs();
    var terms = recipe.terms();
    var asFound = AsFound.of(inputs);
    var variables = recipe.module().declarations("variable");
    var written = Inputs.entries(inputs.spec().inputs());
    var values = recipe.values();
    var completed = new HashMap<String, JsonNode>();
    var unknown = new HashSet<String>();
    for (var name : terms.inputs()) {
      var field = "inputs." + name;
      var module = new VariableDefaults(variables.getOrDefault(name, Map.of()), unknown::add);
      var takesDefault = !asFound.stated().contains(name) && !asFound.keepsWithout(name);
      if (written.containsKey(name)) {
        completed.put(field, module.completed(written.get(name), field));
      } else if (takesDefault && terms.secretValues().containsKey(name)) {
        unknown.add(field);
      } else if (takesDefault && !terms.nulls().contains(name)) {
        var value = values.getOrDefault(name, MissingNode.getInstance());
        completed.put(field, module.completed(value, field));
      }
    }
    return new TemplateDefaults("Recipe", completed, unknown);
  }
}
