package dev.chandler.recipes;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.Reference;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.FileObjects;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestRule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Checks the Resources among some manifests that name a built-in Recipe, and leaves the other
 * manifests to the rule for Recipe objects.
 */
public record BuiltInRule(ManifestRule others) implements ManifestRule {
  @Override
  public Findings checkTogether(List<Manifest> manifests, FileObjects objects) {
    var resolver = objects.resolver(_ -> {});
    var rest = new ArrayList<Manifest>();
    var errors = new ArrayList<InputError>();
    var notes = new LinkedHashSet<String>();
    for (var manifest : manifests) {
      var spec =
          manifest
              .kindType()
              .map(it -> resolver.layers(it, manifest.writtenSpec()).spec())
              .orElse(null);
      if (!(spec instanceof ResourceSpec resource)) {
        rest.add(manifest);
        continue;
      }
      var builtIn = resolver.builtIn(new Reference("Recipe", resource.recipe())).orElse(null);
      if (builtIn == null) {
        rest.add(manifest);
        continue;
      }
      var problems = new Inputs(resource, builtIn.as(RecipeOutputs.class)).problems();
      var account =
          (AccountSpec) objects.spec(resolver.key(CloudAccount.of(resource))).orElse(null);
      if (account == null) {
        // The cluster may have a Recipe object of that name, with other inputs.
        problems.forEach(
            it ->
                notes.add(
                    manifest
                        + " does not fit the built-in Recipe "
                        + resource.recipe()
                        + ", so it needs a Recipe object of that name: "
                        + it));
      } else if (account.recipes().contains(resource.recipe())) {
        problems.forEach(it -> errors.add(manifest.document().error(it.field(), it.message())));
      } else {
        notes.add(
            "Recipe %1$s is not in the files, and Account %2$s has not switched the built-in one on; to do that, add %1$s to its spec.recipes"
                .formatted(resource.recipe(), resource.account()));
      }
    }
    var found = others.checkTogether(rest, objects);
    errors.addAll(found.errors());
    notes.addAll(found.notes());
    return new Findings(errors, found.warnings(), List.copyOf(notes), found.unreached());
  }
}
