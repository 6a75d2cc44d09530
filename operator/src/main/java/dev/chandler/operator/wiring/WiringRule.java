package dev.chandler.operator.wiring;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestRule;
import dev.chandler.manifests.schema.SchemaCheck;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Checks the annotations with which a workload's manifest asks to be wired. */
public final class WiringRule implements ManifestRule {
  @Override
  public List<InputError> checkForeign(Manifest manifest) {
    var errors = new ArrayList<InputError>();
    check(manifest, (field, message) -> errors.add(manifest.document().error(field, message)));
    return errors;
  }

  private static void check(Manifest manifest, BiConsumer<String, String> fail) {
    var template = PodTemplate.of(manifest.tree()).orElse(null);
    if (template == null) {
      return;
    }
    var path = Problem.child(template.path(), "metadata.annotations");
    var known =
        List.of(
            PodBindingRequest.USES,
            PodBindingRequest.ENV,
            PodBindingRequest.OVERRIDE,
            PodBindingRequest.KEEP,
            PodBindingRequest.CONTAINERS,
            PodBindingRequest.DEBUG,
            Annotations.ROLL,
            Annotations.CHECKSUM,
            KiamRole.WIRED);
    template
        .annotations()
        .forEachEntry(
            (key, value) -> {
              if (key.startsWith(Api.GROUP + "/") && !known.contains(key)) {
                fail.accept(
                    Problem.child(path, key), "unknown annotation" + Spelling.advice(key, known));
              } else if (known.contains(key) && !value.isTextual()) {
                fail.accept(
                    Problem.child(path, key),
                    (key.equals(Annotations.ROLL)
                            ? "must be \"false\" in quotes, not "
                            : "must be a string of entries with commas between them, not ")
                        + SchemaCheck.describe(value));
              }
            });
    if (manifest.tree().path("metadata").path("annotations").has(PodBindingRequest.USES)
        && !template.isWired()) {
      fail.accept(
          "metadata.annotations." + PodBindingRequest.USES,
          "has no effect here; move it to " + path);
    }
    try {
      var namespace = manifest.namespace().orElse("");
      PodBindingRequest.of(template.pod(), namespace);
      PodWiring.refusal(template.pod(), namespace)
          .ifPresent(why -> fail.accept(Problem.child(template.path(), "spec"), why));
    } catch (PodBindingRequest.Invalid e) {
      fail.accept(Problem.child(path, e.annotation()), String.valueOf(e.getMessage()));
    }
  }
}
