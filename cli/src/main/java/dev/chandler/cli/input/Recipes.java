package dev.chandler.cli.input;

import dev.chandler.api.RecipeSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Problem;
import dev.chandler.kinds.document.InputError;
import dev.chandler.kinds.module.Sources;
import dev.chandler.kinds.recipe.Inputs;
import dev.chandler.kinds.recipe.Offer;
import dev.chandler.kinds.recipe.RecipeRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The Recipes among some manifests, with their modules, and the Resources that use them. */
public final class Recipes {
  /** A command reads its files more than once, and has no Secret to log in with. */
  private static final Sources SOURCES = new Sources(_ -> Optional.empty());

  private final Map<String, Offer> offers = new HashMap<>();
  private final List<InputError> errors = new ArrayList<>();
  private final List<InputError> unreached = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  /** The manifests have passed the checks that each can have alone. */
  public Recipes(List<Manifest> manifests, Presets presets) {
    var names = new HashSet<String>();
    for (var manifest : manifests) {
      if (manifest.kindType().map(manifest::spec).orElse(null) instanceof RecipeSpec recipe) {
        names.add(manifest.name());
        read(manifest, recipe);
      }
    }
    for (var manifest : manifests) {
      if (manifest.kindType().map(it -> presets.layers(manifest, it, _ -> {}).spec()).orElse(null)
          instanceof ResourceSpec resource) {
        offer(resource.recipe())
            .ifPresent(it -> fail(manifest, new Inputs(resource, it).problems()));
        if (!names.contains(resource.recipe())) {
          notes.add(
              "Recipe "
                  + resource.recipe()
                  + " is not in the files, so its users' inputs are not checked; chandler plan checks them");
        }
      }
    }
  }

  private void read(Manifest manifest, RecipeSpec spec) {
    try {
      var inspection = SOURCES.inspect(spec.module());
      var problems =
          inspection.errors().isEmpty()
              ? RecipeRules.against(spec, inspection.module())
              : inspection.problems(spec.module());
      fail(manifest, problems);
      if (problems.isEmpty()) {
        var offer = Offer.of(spec, inspection.module());
        offers.put(manifest.name(), offer);
        offer.doubts().forEach(it -> notes.add("Recipe " + manifest.name() + ": " + it));
      }
    } catch (Failure failure) {
      if (failure.isTemporary()) {
        unreached.add(
            manifest
                .document()
                .error(
                    "spec.module",
                    "cannot be fetched, so neither it nor its users' inputs are checked. "
                        + failure.message()));
      } else if (spec.module().credentialsSecret() != null) {
        notes.add(
            "the module of Recipe "
                + manifest.name()
                + " and its users' inputs are not checked: it needs a login; chandler plan checks them");
      } else {
        errors.add(
            manifest
                .document()
                .error("spec.module", failure.advice().replace("spec.module: ", "")));
      }
    }
  }

  private void fail(Manifest manifest, List<Problem> problems) {
    problems.forEach(it -> errors.add(manifest.document().error(it.field(), it.message())));
  }

  public Optional<Offer> offer(String recipe) {
    return Optional.ofNullable(offers.get(recipe));
  }

  List<InputError> errors() {
    return errors;
  }

  List<InputError> unreached() {
    return unreached;
  }

  /** What could not be checked, or is in doubt. */
  List<String> notes() {
    return List.copyOf(notes);
  }
}
