package dev.chandler.recipes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.api.RecipeSpec;
import dev.chandler.aws.Placement;
import dev.chandler.aws.links.TeamKey;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.ModuleCall;
import java.util.Map;
import java.util.Optional;

/**
 * The ARN of a KMS key that a Resource is about to adopt. What is encrypted with the key may be
 * planned before that, and would seem to get another key if it had only a placeholder.
 */
final class AdoptedKey {
  private static final String TYPE = "aws_kms_key";

  private AdoptedKey() {}

  /** Empty unless the Recipe's main resource is a key that exists under an alias. */
  static Optional<JsonNode> observe(RecipeSpec terms, Placement place) {
    var lookups = new ModuleLookups(place, place.account().providerForModules(place.region()));
    return terms.imports().stream()
        .limit(1)
        .filter(it -> ModuleCall.typeOf(it.to()).equals(TYPE) && it.id().startsWith("alias/"))
        .map(it -> lookups.of(TYPE, it.id(), place.name(), false))
        .filter(it -> !(it.find() instanceof Lookup.Absent))
        .map(it -> place.arn("kms", "key/" + it.importId().replaceFirst("@.*", "")))
        .<JsonNode>map(it -> JsonNodeFactory.instance.objectNode().put(TeamKey.FOUND, it))
        .findFirst();
  }

  static Outputs outputs(BlueprintContext context) {
    return Optional.ofNullable(context.adoptedWith())
        .map(it -> it.path(TeamKey.FOUND).textValue())
        .map(it -> Outputs.of(Map.of(TeamKey.FOUND, it)))
        .orElse(Outputs.NONE);
  }
}
