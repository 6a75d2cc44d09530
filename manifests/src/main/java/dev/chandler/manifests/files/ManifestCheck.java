package dev.chandler.manifests.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.core.Cycle;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.schema.SchemaCheck;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The checks of one manifest that need no cluster. */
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

  private final Kinds kinds;

  /** Creates a checker. It accumulates errors, so use a new one for each check. */
  ManifestCheck(Kinds kinds, Manifest manifest) {
    this.kinds = kinds;
    this.manifest = manifest;
  }

  /** The errors that keep a document from being an object with an apiVersion and a kind. */
  List<InputError> errorsOfType() {
    checkType();
    return errors;
  }

  /** Whether the spec of one of Chandler's objects can be read into its type. */
  boolean fitsSchema(KindType<?, ?> type) {
    checkSchema(type);
    return isReadable();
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

  List<InputError> errors(FileObjects objects, List<ManifestRule> rules) {
    checkType();
    if (!errors.isEmpty()) {
      return errors;
    }
    if (manifest.apiVersion().matches("(?i)chandler(\\.\\w+)?(/.*)?")) {
      manifest.kindType().ifPresentOrElse(it -> checkOurs(it, objects), this::explainUnknown);
    } else {
      requireText(manifest.tree().path("metadata"), "metadata", "name");
      rules.forEach(it -> errors.addAll(it.checkForeign(manifest)));
    }
    return errors;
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
              + Spelling.advice(manifest.kind(), kinds.stream().map(KindType::name).toList()));
    }
  }

  private JsonNode checkSchema(KindType<?, ?> type) {
    var schema = SCHEMAS.computeIfAbsent(type.name(), _ -> schema(type));
    SchemaCheck.problems(manifest.tree(), schema, "")
        .forEach(problem -> fail(problem.field(), problem.message()));
    return schema;
  }

  /**
   * Whether the spec can be read into its type despite the errors so far. An unknown field outside
   * a list does not prevent that.
   */
  private boolean isReadable() {
    return errors.stream()
        .allMatch(error -> error.field().startsWith("metadata") || isUnknownOptional(error));
  }

  private <S> void checkOurs(KindType<S, ?> type, FileObjects objects) {
    var schema = checkSchema(type);
    if (isReadable()) {
      checkRules(type, objects);
    } else if (errors.stream()
        .allMatch(error -> error.message().contains(SchemaCheck.BREAKS_PATTERN))) {
      rewordByRules(type);
    }
    BlankSelectors.problems(manifest.tree(), schema)
        .forEach(problem -> fail(problem.field(), problem.message()));
  }

  /**
   * Replaces a pattern error with the kind's own problem for the same field. The kind's rules see
   * the whole spec, and so can tell that the field should not be set at all.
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

  /**
   * Checks the kind's rules. If the Preset is not in the files, only the fields that no Preset
   * affects are checked.
   */
  private <S> void checkRules(KindType<S, ?> type, FileObjects objects) {
    objects
        .resolver(_ -> {})
        .cycle(type, manifest.name(), manifest.spec(type))
        .map(Cycle::asProblem)
        .ifPresent(it -> fail(it.field(), it.message()));
    var unseen = new ArrayList<String>();
    try {
      var layers = objects.resolver(unseen::add).layers(type, manifest.writtenSpec());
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

  private void fail(String field, String message) {
    errors.add(manifest.document().error(field, message));
  }
}
