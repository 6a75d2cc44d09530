package dev.chandler.cli.apply;

import dev.chandler.api.ChandlerObject;
import dev.chandler.operator.environment.Sources;
import dev.chandler.operator.wiring.HiddenVariables;
import dev.chandler.operator.wiring.PodTemplate;
import dev.chandler.reconciler.cluster.ApiErrors;
import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives workloads' rows their {@link HiddenVariables}. It reads each Secret and ConfigMap once. */
final class VariableWarnings {
  private final ObjectLookup lookup;
  private final Map<String, Sources> byNamespace = new HashMap<>();

  VariableWarnings(ObjectLookup lookup) {
    this.lookup = lookup;
  }

  Row addedTo(Row row, HasMetadata object) {
    if (object instanceof ChandlerObject<?>) {
      return row;
    }
    return PodTemplate.of(Trees.of(object))
        .filter(PodTemplate::isWired)
        .map(it -> row.withWarnings(of(it, row.namespace())))
        .orElse(row);
  }

  private List<String> of(PodTemplate template, String namespace) {
    var sources =
        byNamespace.computeIfAbsent(namespace, it -> Sources.in(it, lookup).whereAllowed());
    try {
      return HiddenVariables.in(template.pod(), namespace, sources).stream()
          .map(HiddenVariables.Finding::message)
          .toList();
    } catch (KubernetesClientException e) {
      return List.of("could not check its containers' variables: " + ApiErrors.describe(e));
    }
  }
}
