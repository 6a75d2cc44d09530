package dev.chandler.cli.move;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/** Finds the tool that keeps an object as it is written elsewhere, and would undo an edit. */
final class Keeper {
  private Keeper() {}

  static Optional<String> of(HasMetadata object) {
    var metadata = object.getMetadata();
    var managers =
        metadata.getManagedFields().stream().map(it -> String.valueOf(it.getManager())).toList();
    var labels = metadata.getLabels();
    if (metadata.getAnnotations().containsKey("argocd.argoproj.io/tracking-id")
        || managers.stream().anyMatch(it -> it.startsWith("argocd"))) {
      return Optional.of("Argo CD");
    }
    if (labels.keySet().stream().anyMatch(it -> it.endsWith(".toolkit.fluxcd.io/name"))) {
      return Optional.of("Flux");
    }
    if (metadata.getAnnotations().containsKey("meta.helm.sh/release-name")) {
      return Optional.of("Helm");
    }
    return metadata.getOwnerReferences().stream()
        .filter(it -> Boolean.TRUE.equals(it.getController()))
        .findFirst()
        .map(it -> it.getKind() + " " + it.getName());
  }
}
