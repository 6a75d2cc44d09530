package dev.chandler.core.kind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.OverrideRules;
import java.util.Optional;
import java.util.Set;

/** A kind whose objects create something. They have Presets, plans and a deletion policy. */
public interface ManagedKind<S> extends Kind<S> {
  /** For each field of the spec, whether a change to it can lose data. */
  DataRisks risks();

  default OverrideRules overrideRules() {
    return OverrideRules.NONE;
  }

  default Sizing<S> sizing() {
    return new Sizing<>() {};
  }

  /** The fields that a removal reads from the latest spec, even if that spec was never applied. */
  default Set<String> removalFields() {
    return Set.of();
  }

  /** The blueprint whose stages a removal tears down, last stage first. */
  default Blueprint removalBlueprint(S spec, BlueprintContext context) {
    return blueprint(spec, context);
  }

  /** The defaults of the built-in preset with this name, if there is one. */
  default Optional<JsonNode> builtInPreset(String name) {
    return Optional.empty();
  }
}
