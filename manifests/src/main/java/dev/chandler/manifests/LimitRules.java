package dev.chandler.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Limit;
import dev.chandler.api.PresetSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.FieldPath;
import dev.chandler.manifests.schema.SchemaCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds what is wrong with a Preset's own {@code spec.limits}. */
record LimitRules<S>(KindType<S, ?> kind, PresetSpec preset) {
  /** These fields take effect as they are written, even while the rest of a spec is refused. */
  private static final Set<String> UNLIMITED =
      Set.of("account", "preset", "deletionPolicy", "suspend", "drift", "sharedWith", "secret");

  List<Problem> problems() {
    var schema = kind.specSchema();
    var problems = new ArrayList<Problem>();
    new TreeMap<>(preset.limits())
        .forEach(
            (field, limit) ->
                fault(new FieldPath(field), limit, schema)
                    .ifPresent(it -> problems.add(new Problem("spec.limits." + field, it))));
    return problems;
  }

  /**
   * The Preset's own defaults that its limits refuse. A built-in default outside a limit is no
   * fault: teams must then choose a value.
   */
  List<Problem> refusedDefaults(JsonNode defaults) {
    var actual = ActualSpec.of(kind, Json.convert(defaults, kind.specType()));
    return new FieldLimits<>(kind, "", preset.limits())
        .breaches(actual).stream()
            .filter(it -> isStated(it.field(), defaults))
            .map(
                it ->
                    new Problem(
                        it.field().replaceFirst("spec", "spec.defaults"),
                        "is outside spec.limits.%s, which %s".formatted(it.limited(), it.rule())))
            .toList();
  }

  private static boolean isStated(String field, JsonNode defaults) {
    return new FieldPath(field.substring("spec.".length()).replaceAll("\\[\\d+]", ""))
        .valuesIn(defaults).stream().anyMatch(FieldPath.Value::isSet);
  }

  private Optional<String> fault(FieldPath path, Limit limit, ObjectNode specSchema) {
    var same =
        kind.overrideRules().argumentByField().entrySet().stream()
            .filter(it -> path.text().equals("overrides." + it.getValue()))
            .findFirst();
    if (same.isPresent()) {
      return Optional.of(
          "sets the same as " + same.get().getKey() + ". Limit that field, which covers both");
    }
    if (UNLIMITED.contains(path.root())) {
      return Optional.of("a Preset cannot limit " + path.root());
    }
    return switch (path.in(specSchema)) {
      case FieldPath.Unknown unknown -> Optional.of(kind.name() + " " + unknown.message());
      case FieldPath.Named named -> fault(limit).or(() -> misfit(limit, named.schema(), false));
      case FieldPath.InMap key -> fault(limit).or(() -> misfit(limit, key.schema(), true));
    };
  }

  private static Optional<String> fault(Limit limit) {
    var allowed = AllowedValues.of(limit);
    if (allowed.min() > allowed.max()) {
      return Optional.of(
          "min is %s, which is above the max of %s"
              .formatted(Numbers.show(allowed.min()), Numbers.show(allowed.max())));
    }
    if (allowed.isRange() && !limit.choices().isEmpty()) {
      return Optional.of("has both a range and choices. Keep one of them");
    }
    if (limit.choices().stream().anyMatch(it -> !it.isValueNode() || it.isNull())) {
      return Optional.of("each choice must be a string, a number or a boolean");
    }
    return Optional.of("limits nothing. Give it min, max, choices, maxItems or required: true")
        .filter(_ -> !allowed.isRange() && limit.choices().isEmpty() && limit.maxItems() == null)
        .filter(_ -> !Boolean.TRUE.equals(limit.required()));
  }

  /**
   * Why a limit does not fit its field's type.
   *
   * @param mayBeNumeric whether a string there can spell a number, as an engine's parameter does
   */
  private static Optional<String> misfit(Limit limit, JsonNode schema, boolean mayBeNumeric) {
    var item = FieldPath.itemOf(schema);
    var type = item.path("type").asText();
    var allowed = AllowedValues.of(limit);
    if (type.isEmpty()) {
      return Optional.empty();
    }
    if (limit.maxItems() != null && !schema.has("items") && !type.equals("object")) {
      return Optional.of(
          "maxItems is for a list or a map, and this is " + SchemaCheck.describe(type));
    }
    if (type.equals("object") && (allowed.isRange() || !limit.choices().isEmpty())) {
      return Optional.of("this has fields of its own. Limit one of those, after a dot");
    }
    if (allowed.isRange() && !type.equals("integer") && !mayBeNumeric) {
      return Optional.of(
          "min and max are for a number, and this is %s. Use choices"
              .formatted(SchemaCheck.describe(type)));
    }
    var possible =
        new AllowedValues(
            item.path("minimum").asDouble(Double.NEGATIVE_INFINITY),
            item.path("maximum").asDouble(Double.POSITIVE_INFINITY),
            List.of());
    if (allowed.max() < possible.min() || allowed.min() > possible.max()) {
      return Optional.of("allows no value, since the field itself takes " + possible);
    }
    return limit.choices().stream()
        .filter(it -> !(type.equals("string") && it.asText().contains("*")))
        .flatMap(
            choice ->
                SchemaCheck.problems(choice, item, "").stream()
                    .map(it -> "the choice " + choice + " does not fit: " + it.message()))
        .findFirst();
  }
}
