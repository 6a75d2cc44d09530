package dev.chandler.cli.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.ResourceType;
import dev.chandler.sdk.json.Patch;
import dev.chandler.sdk.testkit.Outcome;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The result of running one object through a policy module, as {@code module try} shows it. A
 * Secret's values are masked.
 */
record TryResult(String file, Outcome outcome, List<Watch> watches, List<ResourceType> bound) {
  /**
   * A binding that runs only in a cluster and, if it would not be called for the object, the
   * reason.
   */
  record Watch(String binding, Optional<String> mismatch) {}

  String text() {
    var lines = new ArrayList<String>(outcome.explanation().lines().toList());
    watches.forEach(
        it ->
            lines.add(
                it.mismatch()
                    .map(why -> "skipped   " + it.binding() + ": " + why)
                    .orElse("matches   " + it.binding() + ": it runs only in a cluster")));
    warnings().forEach(it -> lines.add("warning: " + it));
    if (!outcome.secondPatch().isEmpty()) {
      lines.add(
          "warning: a second call, which the API server may make, changes it again at "
              + String.join(", ", outcome.secondPatch().findValuesAsText("path")));
    }
    lines.addAll(diff());
    var verdict =
        outcome.isAllowed()
            ? "allowed" + (outcome.patch().isEmpty() ? "" : ", with changes")
            : "denied: " + outcome.message();
    return title() + " (" + file + "): " + verdict + "\n" + String.join("\n", lines).indent(2);
  }

  ObjectNode json() {
    var json =
        Trees.JSON
            .createObjectNode()
            .put("file", file)
            .put("name", title())
            .put("allowed", outcome.isAllowed())
            .put("message", outcome.message());
    warnings().forEach(json.putArray("warnings")::add);
    json.set("patch", Patch.between(masked(outcome.sent()), masked(outcome.object())));
    json.set("object", masked(outcome.object()));
    var bindings = json.putArray("bindings");
    for (var step : outcome.steps()) {
      bindings
          .addObject()
          .put("binding", step.binding())
          .put("result", step.result().name().toLowerCase(Locale.ROOT))
          .put("detail", step.failure().map(Throwable::toString).orElse(step.detail()));
    }
    for (var watch : watches) {
      bindings
          .addObject()
          .put("binding", watch.binding())
          .put("result", watch.mismatch().isEmpty() ? "matches" : "skipped")
          .put("detail", watch.mismatch().orElse(""));
    }
    return json;
  }

  /**
   * Returns the module's warnings. One more is added if the object was skipped only because of its
   * API version, or the letter case of its kind.
   */
  private List<String> warnings() {
    var sent = outcome.sent();
    var group = sent.path("apiVersion").asText().replaceFirst("/?[^/]*$", "");
    var warnings = new ArrayList<>(outcome.warnings());
    if (bound.stream().noneMatch(it -> it.describes(sent))) {
      bound.stream()
          .filter(
              it ->
                  it.group().equalsIgnoreCase(group)
                      && it.kind().equalsIgnoreCase(sent.path("kind").asText()))
          .findFirst()
          .ifPresent(
              it ->
                  warnings.add(
                      "it was not checked, since the bindings are for %s %s. A cluster would convert it to that, or refuse it"
                          .formatted(it.apiVersion(), it.kind())));
    }
    return warnings;
  }

  private String title() {
    var metadata = outcome.sent().path("metadata");
    return outcome.sent().path("kind").asText().toLowerCase(Locale.ROOT)
        + "/"
        + metadata.path("name").asText(metadata.path("generateName").asText(""));
  }

  private List<String> diff() {
    if (outcome.patch().isEmpty()) {
      return List.of();
    }
    var before = yaml(outcome.sent());
    return UnifiedDiffUtils.generateUnifiedDiff(
        "sent", "admitted", before, DiffUtils.diff(before, yaml(outcome.object())), 3);
  }

  private List<String> yaml(JsonNode object) {
    return new KubernetesSerialization().asYaml(masked(object)).lines().skip(1).toList();
  }

  private JsonNode masked(JsonNode object) {
    var copy = Trees.of(object);
    if (object.path("kind").asText().equals("Secret")) {
      for (var entry : object.path("data").properties()) {
        var same = entry.getValue().equals(outcome.sent().path("data").get(entry.getKey()));
        copy.withObjectProperty("data")
            .put(entry.getKey(), same ? "(secret)" : "(secret, changed)");
      }
      if (copy.at("/metadata/annotations") instanceof ObjectNode annotations
          && annotations.has(Manifest.LAST_APPLIED)) {
        annotations.put(Manifest.LAST_APPLIED, "(secret)");
      }
    }
    return copy;
  }
}
