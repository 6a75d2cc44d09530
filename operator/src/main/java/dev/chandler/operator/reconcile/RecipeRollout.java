package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Recipe;
import dev.chandler.api.ResourceSpec;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Problem;
import dev.chandler.kinds.recipe.Inputs;
import dev.chandler.kinds.recipe.Offer;
import dev.chandler.kinds.recipe.ResourceKind;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import java.util.Optional;

/**
 * Paces a changed Recipe. Until its turn comes a Resource follows the revision in its own Ledger,
 * so its edits and repairs do not wait.
 */
record RecipeRollout(Watches.Reader reader, References references) {
  /** The references, with the revision of its Recipe that a Resource is to follow in this pass. */
  Dependencies pace(ChandlerObject<?> object, ResourceSpec spec, Dependencies needs, Entry entry) {
    var reference = ResourceKind.recipeOf(spec);
    var recipe =
        (Recipe)
            references
                .find(reference)
                .orElseThrow(() -> Failure.awaiting("Waiting for " + reference));
    var newest = requireNonNull(needs.outputs().get(reference)).as(Offer.class);
    if (References.isBusy(recipe) && !fits(spec, newest)) {
      throw Failure.awaiting("Waiting for " + reference + " to finish its change");
    }
    var last =
        Optional.ofNullable(entry.basis())
            .map(it -> it.references().get(reference.toString()))
            .orElse(null);
    if (last == null || !entry.served()) {
      return needs;
    }
    var older = last.as(Offer.class);
    if (!fits(spec, older)) {
      // If it fits neither, the fault is its own, and no part of the rollout.
      Problem.refuseAny(new Inputs(spec, newest).problems());
      return needs;
    }
    var goesOn =
        newest.revision().equals(older.revision())
            || newest.revision().equals(object.status().targetRevision())
            || newest.revision().equals(object.status().revision())
            || new Followers(reader, recipe, newest.revision()).isTurnOf(ObjectKey.of(object));
    return goesOn ? needs : needs.with(reference, last);
  }

  private static boolean fits(ResourceSpec spec, Offer offer) {
    return new Inputs(spec, offer).problems().isEmpty();
  }
}
