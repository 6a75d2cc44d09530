package dev.chandler.operator.charts;

import dev.chandler.core.Problem;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.environment.Sources;
import dev.chandler.operator.wiring.PodBinding;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.operator.wiring.PodTemplate;
import java.util.List;
import java.util.Map;

/**
 * A manifest that has a pod template, and has passed its own checks.
 *
 * @param declared all the manifests that it was read with
 */
record DeclaredWorkload(
    Manifest manifest, String namespace, PodTemplate template, Map<ObjectKey, Manifest> declared) {
  PodBindingRequest request() {
    return PodBindingRequest.of(template.pod(), namespace);
  }

  List<PodBinding> uses() {
    return request().uses();
  }

  Sources sources() {
    return new FileSources(declared, namespace, uses());
  }

  InputError warningIn(String annotation, String message) {
    var field = Problem.child(Problem.child(template.path(), "metadata.annotations"), annotation);
    return manifest.document().error(field, manifest + ": " + message);
  }

  InputError warning(String message) {
    return manifest.document().error(template.path(), manifest + ": " + message);
  }
}
