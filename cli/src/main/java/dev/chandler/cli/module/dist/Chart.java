package dev.chandler.cli.module.dist;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.install.chart.ChartFolder;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.deploy.ModuleNames;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A Helm chart of the same objects as the YAML file. */
record Chart(CapabilityModule module, List<HasMetadata> objects) {
  void write(Path folder) throws IOException {
    var chart = new ChartFolder(folder);
    chart.writeFrame(
        module.name(), Dist.description(module), module.version(), values(), "/module/chart");
    var trees = new ArrayList<>(objects.stream().map(Trees::of).toList());
    trees.add(serviceMonitor());
    for (var tree : trees) {
      chart.writeObject(tree.path("kind").asText().toLowerCase(Locale.ROOT), tree);
    }
  }

  private ObjectNode values() {
    var deployment =
        objects.stream()
            .filter(Deployment.class::isInstance)
            .map(Deployment.class::cast)
            .findFirst()
            .orElseThrow()
            .getSpec();
    var container = deployment.getTemplate().getSpec().getContainers().getFirst();
    var values =
        Trees.JSON
            .createObjectNode()
            .put("image", container.getImage())
            .put("replicas", deployment.getReplicas())
            .put("logLevel", "")
            .put("serviceMonitor", false);
    values.set("resources", Trees.of(container.getResources()));
    List.of("imagePullSecrets", "ignoredNamespaces", "envFrom", "tolerations")
        .forEach(values::putArray);
    List.of("env", "nodeSelector", "affinity").forEach(values::putObject);
    return values;
  }

  private ObjectNode serviceMonitor() {
    var names = new ModuleNames(module.name());
    var monitor =
        Trees.JSON
            .createObjectNode()
            .put("apiVersion", "monitoring.coreos.com/v1")
            .put("kind", "ServiceMonitor");
    monitor.set("metadata", Trees.of(names.namespaced()));
    var spec = monitor.putObject("spec");
    spec.putObject("selector").set("matchLabels", Trees.of(names.selector()));
    spec.putArray("endpoints").addObject().put("port", "health");
    return monitor;
  }
}
