package dev.chandler.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Sizing;
import dev.chandler.core.kind.TemplateDefaults;
import dev.chandler.manifests.schema.FieldPath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A spec with the values that its resource really gets, whether they come from a default, another
 * object or an override. Limits and quotas read only this, so that no way of writing a spec avoids
 * them.
 */
public record ActualSpec<S>(KindType<S, ?> kind, ObjectNode tree, TemplateDefaults defaults) {
  /**
   * Completes a spec.
   *
   * @param references those of the spec's references that are known
   * @param proven the object's own outputs as last proven, if any
   */
  public static <S> ActualSpec<S> of(
      KindType<S, ?> kind, S spec, Map<Reference, Outputs> references, Outputs proven) {
    var tree = Json.convert(spec, ObjectNode.class);
    tree.setAll(
        Json.convert(kind.sizing().actualFields(spec, references, proven), ObjectNode.class));
    if (spec instanceof PlacedSpec placed) {
      regionOf(placed, references, proven).ifPresent(it -> tree.put("region", it));
    }
    return new ActualSpec<>(kind, tree, kind.sizing().templateDefaults(spec, references, proven));
  }

  /** Completes a spec of which nothing else is known. */
  public static <S> ActualSpec<S> of(KindType<S, ?> kind, S spec) {
    return of(kind, spec, Map.of(), Outputs.NONE);
  }

  /** The region that an object is in, or will be. Empty if only its Account could say. */
  public static Optional<String> regionOf(
      PlacedSpec spec, Map<Reference, Outputs> references, Outputs proven) {
    var account = references.getOrDefault(ReferenceResolver.accountOf(spec), Outputs.NONE);
    return Optional.ofNullable(spec.region())
        .or(() -> proven.text("region"))
        .or(() -> account.text("region"));
  }

  /** The values at a path, with what the spec's template fills in there. */
  public List<FieldPath.Value> values(FieldPath path) {
    return defaults.completed().entrySet().stream()
        .filter(it -> path.isWithin(it.getKey()))
        .findAny()
        .map(it -> path.valuesIn(specWithOnly(new FieldPath(it.getKey()), it.getValue())))
        .orElseGet(() -> ownValues(path));
  }

  private static JsonNode specWithOnly(FieldPath field, JsonNode value) {
    var spec = JsonNodeFactory.instance.objectNode();
    spec.putObject(field.root()).set(field.text().substring(field.root().length() + 1), value);
    return spec;
  }

  /** Whether the value that {@link #values} has at this place is the template's. */
  boolean isTemplates(FieldPath path, String field) {
    return defaults.completed().keySet().stream().anyMatch(path::isWithin)
        && ownValues(path).stream()
            .filter(FieldPath.Value::isSet)
            .flatMap(it -> Stream.concat(Stream.of(it), it.items()))
            .noneMatch(it -> it.field().equals(field));
  }

  /** The spec's own values at a path, or those of the override that takes the field's place. */
  List<FieldPath.Value> ownValues(FieldPath path) {
    return Optional.ofNullable(kind.overrideRules().argumentByField().get(path.text()))
        .map(it -> new FieldPath("overrides." + it).valuesIn(tree))
        .filter(it -> it.stream().anyMatch(FieldPath.Value::isSet))
        .orElseGet(() -> path.valuesIn(tree));
  }

  /** The field that sets a path to a value which the spec does not show, if one does. */
  public Optional<String> hiddenBy(FieldPath path) {
    return kind.sizing().hiddenFields(spec()).entrySet().stream()
        .filter(it -> path.isWithin(it.getKey()))
        .map(it -> "spec." + it.getValue())
        .findFirst();
  }

  public List<Sizing.Amount> amounts() {
    return kind.sizing().amounts(spec());
  }

  private S spec() {
    return Json.convert(tree, kind.specType());
  }
}
