package dev.chandler.importers.module;

import dev.chandler.core.CommandFailure;
import dev.chandler.recipes.RecipeOutputs;

/**
 * The Recipe that the instances of one call are to be Resources of.
 *
 * @param call the call's address, in which a step with no key stands for every key
 * @param name the Recipe's name
 */
public record CallRecipe(String call, String name, RecipeOutputs recipe) {

  public CallRecipe {
    if (call.isEmpty() || !ModulePath.parse(call).toString().equals(call)) {
      throw new CommandFailure(
          "--recipe: "
              + call
              + " is not the address of a module, such as module.db or module.app.module.db");
    }
  }

  ModulePath path() {
    return ModulePath.parse(call);
  }

  @Override
  public String toString() {
    return call + "=" + name;
  }
}
