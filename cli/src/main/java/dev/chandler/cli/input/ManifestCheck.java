package dev.chandler.cli.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.core.Cycle;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.document.InputError;
import dev.chandler.kinds.schema.SchemaCheck;
import dev.chandler.kinds.schema.Spelling;
import dev.chandler.operator.rollout.Workload;
import dev.chandler.operator.wiring.KiamRole;
import dev.chandler.operator.wiring.PodWiring;
import dev.chandler.operator.wiring.Wants;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** All that can be checked of one manifest without a cluster. */
final class ManifestCheck {
  private static final String METADATA =
      """
      {"type": "object", "required": ["name"], "properties": {
        "name": {"type": "string", "maxLength": %d,
          "pattern": "[a-z0-9]([a-z0-9-]*[a-z0-9])?(\\\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*",
          "description": "Use lower-case letters and digits, with hyphens or dots between them."},
        "namespace": {"type": "string", "maxLength": 63, "pattern": "([a-z0-9]([a-z0-9-]*[a-z0-9])?)?",
          "description": "Use lower-case letters and digits, with hyphens between them."},
        "labels": {"type": "object", "additionalProperties": {"type": "string"}},
        "annotations": {"type": "object", "additionalProperties": {"type": "string"}},
        "finalizers": {}, "ownerReferences": {}, "generateName": {}, "uid": {}, "resourceVersion": {},
        "generation": {}, "creationTimestamp": {}, "deletionTimestamp": {},
        "deletionGracePeriodSeconds": {}, "managedFields": {}, "selfLink": {}}}
      """
          .formatted(Api.MAX_NAME_LENGTH);

  private static final Map<String, JsonNode> SCHEMAS = new ConcurrentHashMap<>();

  private final Manifest manifest;
  private final List<InputError> errors = new ArrayList<>();

  private final Presets presets;

  private ManifestCheck(Manifest manifest, Presets presets) {
    this.presets = presets;
    this.manifest = manifest;
  }

  static List<InputError> errors(Manifest manifest, Presets presets) {
    var check = new ManifestCheck(manifest, presets);
    check.run();
    return check.errors;
  }

  /** What keeps a document from being an object of some kind. */
  static List<InputError> errorsOfType(Manifest manifest) {
    var check = new ManifestCheck(manifest, new Presets(List.of()));
    check.checkType();
    return check.errors;
  }

  private void checkType() {
    if (!manifest.tree().isObject()) {
      fail(
          "",
          "is "
              + SchemaCheck.describe(manifest.tree())
              + ", not an object with apiVersion and kind");
      return;
    }
    requireText(manifest.tree(), "", "apiVersion");
    requireText(manifest.tree(), "", "kind");
  }

  private void run() {
    checkType();
    if (!errors.isEmpty()) {
      return;
    }
    if (manifest.apiVersion().matches("(?i)chandler(\\.\\w+)?(/.*)?")) {
      manifest.kindType().ifPresentOrElse(this::checkOurs, this::explainUnknown);
    } else {
      requireText(manifest.tree().path("metadata"), "metadata", "name");
      checkWiring();
    }
  }

  private void requireText(JsonNode parent, String path, String key) {
    if (parent.hasNonNull(key) && !parent.get(key).isTextual()) {
      fail(
          Problem.child(path, key),
          "must be a string, not " + SchemaCheck.describe(parent.get(key)));
    } else if (parent.path(key).asText("").isEmpty()) {
      var typed =
          Spelling.nearest(
              key,
              parent
                  .propertyStream()
                  .map(Map.Entry::getKey)
                  .filter(it -> !it.equals(key) && !it.equals("namespace"))
                  .toList());
      typed.ifPresentOrElse(
          it -> fail(Problem.child(path, it), "unknown field" + Spelling.advice(it, List.of(key))),
          () -> fail(Problem.child(path, key), "is required"));
    }
  }

  private void explainUnknown() {
    if (!manifest.apiVersion().equals(Api.API_VERSION)) {
      fail("apiVersion", "is not Chandler's; did you mean \"" + Api.API_VERSION + "\"?");
    } else {
      fail(
          "kind",
          "unknown kind \""
              + manifest.kind()
              + "\""
              + Spelling.advice(
                  manifest.kind(), KindType.ALL.stream().map(KindType::name).toList()));
    }
  }

  private <S> void checkOurs(KindType<S, ?> type) {
    var schema = SCHEMAS.computeIfAbsent(type.name(), _ -> schema(type));
    SchemaCheck.problems(manifest.tree(), schema, "")
        .forEach(problem -> fail(problem.field(), problem.message()));
    // The kind's own rules need a spec that they can read. An unknown field does not stop that.
    if (errors.stream()
        .allMatch(error -> error.field().startsWith("metadata") || isUnknownOptional(error))) {
      checkRules(type);
    } else if (errors.stream()
        .allMatch(error -> error.message().contains(SchemaCheck.BREAKS_PATTERN))) {
      rewordByRules(type);
    }
    Selectors.problems(manifest.tree(), schema)
        .forEach(problem -> fail(problem.field(), problem.message()));
  }

  /**
   * A rule sees the whole spec, and so knows if a field that breaks its pattern does not belong
   * there at all.
   */
  private <S> void rewordByRules(KindType<S, ?> type) {
    List<Problem> problems;
    try {
      problems = type.logic().problems(manifest.name(), manifest.spec(type));
    } catch (RuntimeException reliesOnThePattern) {
      return;
    }
    problems.forEach(
        it ->
            errors.replaceAll(
                error ->
                    error.field().equals(it.field())
                        ? manifest.document().error(it.field(), it.message())
                        : error));
  }

  /** Where the Preset is not in the files, only the fields that no Preset bears on are judged. */
  private <S> void checkRules(KindType<S, ?> type) {
    presets
        .cycleThrough(manifest.name())
        .filter(_ -> type.isPrivileged())
        .map(Cycle::asProblem)
        .ifPresent(it -> fail(it.field(), it.message()));
    var unseen = new ArrayList<String>();
    try {
      var layers = presets.layers(manifest, type, unseen::add);
      Stream.concat(
              layers.refusals().stream(),
              type.logic().problems(manifest.name(), layers.spec()).stream())
          .filter(
              it ->
                  unseen.isEmpty()
                      || it.field()
                          .matches(
                              "spec\\.(overrides|tags|adopt|access|recipe|secret\\.template).*"))
          .forEach(problem -> fail(problem.field(), problem.message()));
    } catch (Failure notAllowed) {
      fail("spec.preset", notAllowed.message().replace("spec.preset: ", ""));
    }
  }

  private static boolean isUnknownOptional(InputError error) {
    return error.message().startsWith("unknown field") && !error.field().contains("[");
  }

  private static JsonNode schema(KindType<?, ?> type) {
    var schema = type.schema();
    var properties = schema.withObjectProperty("properties");
    List.of("apiVersion", "kind", "status").forEach(properties::putObject);
    properties.set("metadata", Json.read(METADATA));
    schema.withArrayProperty("required").add("metadata");
    return schema;
  }

  private void checkWiring() {
    var template = PodTemplate.of(manifest.tree()).orElse(null);
    if (template == null) {
      return;
    }
    var path = Problem.child(template.path(), "metadata.annotations");
    var known =
        List.of(
            Wants.USES,
            Wants.ENV,
            Wants.CONTAINERS,
            Wants.DEBUG,
            Workload.ROLL,
            Workload.CHECKSUM,
            KiamRole.WIRED);
    template
        .annotations()
        .forEachEntry(
            (key, value) -> {
              if (key.startsWith(Api.GROUP + "/") && !known.contains(key)) {
                fail(Problem.child(path, key), "unknown annotation" + Spelling.advice(key, known));
              } else if (known.contains(key) && !value.isTextual()) {
                fail(
                    Problem.child(path, key),
                    (key.equals(Workload.ROLL)
                            ? "must be \"false\" in quotes, not "
                            : "must be a string of entries with commas between them, not ")
                        + SchemaCheck.describe(value));
              }
            });
    if (manifest.tree().path("metadata").path("annotations").has(Wants.USES)
        && !template.isWired()) {
      fail("metadata.annotations." + Wants.USES, "has no effect here; move it to " + path);
    }
    try {
      Wants.of(template.pod());
      PodWiring.refusal(template.pod())
          .ifPresent(why -> fail(Problem.child(template.path(), "spec"), why));
    } catch (Wants.Invalid e) {
      fail(Problem.child(path, e.annotation()), String.valueOf(e.getMessage()));
    }
  }

  private void fail(String field, String message) {
    errors.add(manifest.document().error(field, message));
  }
}
