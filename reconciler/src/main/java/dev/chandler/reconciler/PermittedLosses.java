package dev.chandler.reconciler;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import dev.chandler.core.DataRisks;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.manifests.SpecLayers;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The flags that have changed since a spec was last applied, so that deleting the object could now
 * lose data.
 */
record PermittedLosses(SpecLayers<?> layers, LedgerEntry entry) {
  /** What the action of a plan calls such a change. */
  static final String RESOURCE = "what a deletion leaves";

  /** One action for each flag that the Preset has changed. Each needs an approval. */
  List<Action> byPreset() {
    var resource = RESOURCE + ", by Preset " + layers.presetName();
    return all()
        .filter(it -> !layers.presetName().isEmpty() && !isWritten(it))
        .map(it -> new Action(Action.Verb.UPDATE, resource, true, List.of(it)))
        .toList();
  }

  Stream<Action.Difference> byOwnSpec() {
    return all().filter(this::isWritten);
  }

  private boolean isWritten(Action.Difference flag) {
    return !at(layers.written(), flag.field()).isMissingNode();
  }

  private Stream<Action.Difference> all() {
    var applied = entry.lastAppliedBasis().filter(_ -> entry.served()).orElse(null);
    if (applied == null || !(layers.kind().logic() instanceof ManagedKind<?> managed)) {
      return Stream.empty();
    }
    var before = Json.convert(applied.spec(), JsonNode.class);
    var after = Json.convert(layers.spec(), JsonNode.class);
    var builtIn = Json.convert(Json.convert(Map.of(), layers.kind().specType()), JsonNode.class);
    return managed.risks().fields(DataRisks.Risk.PERMITS_LOSS).stream()
        .filter(it -> isOn(after, it) != isOn(before, it) && isOn(after, it) != isOn(builtIn, it))
        .map(
            it ->
                new Action.Difference(
                    it,
                    Boolean.toString(isOn(before, it)),
                    Boolean.toString(isOn(after, it)),
                    false));
  }

  private static boolean isOn(JsonNode spec, String field) {
    return at(spec, field).asBoolean();
  }

  private static JsonNode at(JsonNode spec, String field) {
    return spec.at("/" + field.replace('.', '/'));
  }
}
