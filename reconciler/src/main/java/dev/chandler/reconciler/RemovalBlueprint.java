package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Maps;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.SpecLayers;
import java.util.Map;
import java.util.Optional;

/** Builds the blueprint that a removal tears down, or that a preview of a removal plans. */
final class RemovalBlueprint {
  /** The removal fields of a throwaway object, whatever its spec and its Preset say. */
  private static final Outputs LEAVING_NOTHING =
      new Outputs(
          Map.of("forceDestroy", true, "deletionProtection", false, "finalSnapshot", false));

  private RemovalBlueprint() {}

  /**
   * The last applied blueprint, with the latest values of the fields that say how to remove it.
   * Empty if nothing was ever applied.
   *
   * @param written the object's latest spec
   * @param account the outputs of the object's Account, if that still exists
   */
  static <S> Optional<Blueprint> of(
      KindType<S, ?> kind, JsonNode written, Ledger ledger, Map<Reference, Outputs> account) {
    if (!(kind.logic() instanceof ManagedKind<S> managed)) {
      return Optional.empty();
    }
    var values =
        Outputs.of(trustedSpec(kind, written, ledger))
            .plus(ledger.entry().isThrowaway() ? LEAVING_NOTHING : Outputs.NONE)
            .values();
    var schema = kind.schema().at("/properties/spec/properties");
    var edits =
        Maps.toMap(
            managed.removalFields(),
            field ->
                values.getOrDefault(
                    field,
                    schema.path(field).path("type").asText().equals("boolean") ? false : Map.of()));
    return kind.removalBlueprint(ledger, new Outputs(edits), account);
  }

  /**
   * The spec from which to read the removal fields. The Preset is used only as it was last applied.
   * A spec that is invalid, or takes one of those fields past its limit, is replaced by the
   * defaults, which are the cautious choices.
   */
  private static <S> S trustedSpec(KindType<S, ?> kind, JsonNode written, Ledger ledger) {
    var layers =
        SpecLayers.withAppliedPreset(kind, written, ledger.entry())
            .withAdoptedSettings(ledger.entry());
    var cautious = SpecLayers.withoutPreset(kind, JsonNodeFactory.instance.objectNode()).spec();
    try {
      kind.checkSpec(ledger.address().name(), layers);
    } catch (Failure invalid) {
      return cautious;
    }
    var fields = ((ManagedKind<S>) kind.logic()).removalFields();
    return new RunningSpecs<>(kind, ledger, Map.of()).staysWithinLimits(layers, fields)
        ? layers.spec()
        : cautious;
  }
}
