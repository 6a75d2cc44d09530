package dev.chandler.cli.module;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.cli.options.OutputOption;
import dev.chandler.core.Json;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.sdk.deploy.ModuleNames;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code chandler module list}. */
@Command(name = "list", description = "Lists the modules that are deployed.")
final class ListCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOption output = new OutputOption();

  record Row(String name, String version, int ready, int replicas, String image) {
    static Row of(Deployment deployment) {
      var labels = deployment.getMetadata().getLabels();
      return new Row(
          labels.getOrDefault(ModuleNames.LABEL, ""),
          labels.getOrDefault("app.kubernetes.io/version", ""),
          requireNonNullElse(deployment.getStatus().getReadyReplicas(), 0),
          deployment.getSpec().getReplicas(),
          deployment.getSpec().getTemplate().getSpec().getContainers().getFirst().getImage());
    }
  }

  @Override
  public void run() {
    var out = spec.commandLine().getOut();
    try (var client = cluster.connect(Optional.empty())) {
      var rows =
          client
              .apps()
              .deployments()
              .inAnyNamespace()
              .withLabel(ModuleNames.LABEL)
              .list()
              .getItems()
              .stream()
              .map(Row::of)
              .toList();
      if (output.isJson()) {
        out.println(Json.pretty(rows).strip());
      } else if (rows.isEmpty()) {
        out.println("No module is deployed");
      } else {
        var format =
            "%-"
                + rows.stream().mapToInt(it -> it.name().length()).reduce(4, Math::max)
                + "s  %-10s  %-5s  %s%n";
        out.printf(format, "NAME", "VERSION", "READY", "IMAGE");
        rows.forEach(
            it ->
                out.printf(
                    format, it.name(), it.version(), it.ready() + "/" + it.replicas(), it.image()));
      }
    }
  }
}
