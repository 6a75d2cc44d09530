package dev.chandler.operator.reconcile;

import com.google.common.collect.Iterables;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Tools;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.module.Sources;
import dev.chandler.kinds.recipe.Offer;
import dev.chandler.operator.install.Manifests;
import java.util.Optional;

/** What a Recipe in a request for plans would offer. */
record RecipePreview(Proposed proposed, References references, Tools tools) {
  static final String KIND = "Recipe";

  /** It makes nothing itself. Its users come in requests of their own. */
  Result result(Proposal recipe) {
    var offer = offer(spec(recipe));
    var now = references.proven(new Reference(KIND, recipe.name())).map(it -> it.as(Offer.class));
    return PlanResults.noting(
        recipe, String.join("\n", Iterables.concat(offer.news(now), offer.doubts())));
  }

  /** Empty unless the reference is to a Recipe that comes with the request. */
  Optional<Outputs> outputs(Reference reference) {
    return proposed
        .named(reference.kind(), reference.name())
        .filter(it -> it.kind().equals(KIND))
        .findFirst()
        .map(this::spec)
        .map(
            spec -> {
              if (!references.isShared(spec)) {
                throw references.notShared(reference, "namespaces");
              }
              return Outputs.of(offer(spec));
            });
  }

  private Offer offer(RecipeSpec spec) {
    return Offer.fetch(spec, tools.get(Sources.class));
  }

  /** To plan a module is to run its data sources with the Account's role. */
  private RecipeSpec spec(Proposal recipe) {
    if (!Proposed.isByThePlatform(proposed.request()) || recipe.spec() == null) {
      throw Proposed.invalid(
          "A Recipe is planned only with its spec, and in namespace " + Manifests.NAMESPACE);
    }
    return (RecipeSpec) proposed.layersOf(KindType.named(KIND).orElseThrow(), recipe).spec();
  }
}
