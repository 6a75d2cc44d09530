package dev.chandler.manifests;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Splitter;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.RolledOutSettings;
import dev.chandler.manifests.schema.SchemaCheck;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The logic of the kind Preset, which creates nothing. A Preset's defaults reach its users only
 * once they are valid for its kind.
 */
public record PresetKind(Kinds kinds) implements RolledOutSettings<PresetSpec> {
  /**
   * The fields that a Preset cannot set, because they say which resource an object is and who owns
   * it.
   */
  private static final Set<String> EACH_OBJECTS_OWN =
      Set.of(
          "name",
          "region",
          "preset",
          "adopt",
          "suspend",
          "drift",
          "sharedWith",
          "kafkaCluster",
          "database",
          "cloneOf",
          "restore",
          "roleArn",
          "dependsOn",
          "namespaces",
          "recipe",
          "deletionPolicy");

  @Override
  public List<Reference> references(PresetSpec spec) {
    return List.of();
  }

  @Override
  public List<Problem> problems(PresetSpec spec) {
    return List.of();
  }

  @Override
  public List<Problem> problems(String name, PresetSpec spec) {
    var managed = kinds.stream().filter(KindType::isManaged).toList();
    return managed.stream()
        .filter(it -> name.startsWith(Preset.nameOf(it.name(), "")))
        .findFirst()
        .map(kind -> problems(kind, spec))
        .orElseGet(
            () ->
                List.of(
                    new Problem(
                        "metadata.name",
                        "must start with a kind and a dot: "
                            + managed.stream()
                                .map(it -> Preset.nameOf(it.name(), ""))
                                .collect(joining(" ")))));
  }

  private static List<Problem> problems(KindType<?, ?> kind, PresetSpec spec) {
    var schema = kind.schema().withObject("/properties/spec");

    var defaults = requireNonNullElse(spec.defaults(), JsonNodeFactory.instance.objectNode());
    var problems = new ArrayList<>(SchemaCheck.problems(defaults, schema, "spec.defaults"));
    // The API server writes a CRD's default into each object, where it would hide the Preset's.
    defaults
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(
            it ->
                !it.equals("preset")
                    || SpecLayers.builtInPreset(kind, defaults.path(it).asText()).isEmpty())
        .filter(
            it ->
                EACH_OBJECTS_OWN.contains(it) || schema.path("properties").path(it).has("default"))
        .forEach(it -> problems.add(new Problem("spec.defaults." + it, setOnEach(kind))));
    defaults
        .path("secret")
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(it -> !it.equals("template"))
        .forEach(it -> problems.add(new Problem("spec.defaults.secret." + it, setOnEach(kind))));
    var limits = new LimitRules<>(kind, spec);
    problems.addAll(limits.problems());
    if (problems.isEmpty()) {
      problems.addAll(ownRules(kind, defaults));
      problems.addAll(limits.refusedDefaults(defaults));
    }
    var fields = schema.path("properties").propertyStream().map(Map.Entry::getKey).toList();
    for (int i = 0; i < spec.allow().size(); i++) {
      var field = Splitter.on('.').splitToList(spec.allow().get(i)).getFirst();
      if (!spec.allow().get(i).equals("*") && !fields.contains(field)) {
        problems.add(
            new Problem(
                Problem.item("spec.allow", i),
                kind.name() + " has no field \"" + field + "\"" + Spelling.advice(field, fields)));
      }
    }
    return problems;
  }

  private static String setOnEach(KindType<?, ?> kind) {
    return "a Preset cannot set this. Set it on each " + kind.name();
  }

  private static <S> List<Problem> ownRules(KindType<S, ?> kind, JsonNode defaults) {
    return kind.logic().problems(Json.convert(defaults, kind.specType())).stream()
        .map(it -> new Problem(it.field().replaceFirst("spec", "spec.defaults"), it.message()))
        .toList();
  }

  @Override
  public Blueprint blueprint(PresetSpec spec, BlueprintContext context) {
    return new Blueprint(
        Map.of(),
        Outputs.of(spec).plus(new Outputs(Map.of("revision", revisionOf(spec)))),
        List.of(),
        _ -> Optional.empty());
  }

  @Override
  public String revisionOf(Outputs outputs) {
    return revisionOf(outputs.as(PresetSpec.class));
  }

  @Override
  public Outputs whileWaiting(Outputs older, Outputs newest, Set<String> accessFields) {
    var defaults =
        CommonAccess.withReplacements(
            requireNonNullElse(
                older.as(PresetSpec.class).defaults(), JsonNodeFactory.instance.objectNode()),
            Json.convert(newest, JsonNode.class).path("defaults"),
            accessFields);
    return newest.plus(Outputs.of(Map.of("defaults", defaults)));
  }

  /**
   * The revision covers only the defaults, since nothing else in a Preset changes what its users
   * make.
   */
  private static String revisionOf(PresetSpec spec) {
    return Json.digest(Outputs.of(requireNonNullElse(spec.defaults(), Map.of()))).substring(0, 12);
  }
}
