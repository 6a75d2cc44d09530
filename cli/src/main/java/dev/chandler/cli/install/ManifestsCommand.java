package dev.chandler.cli.install;

import static java.util.stream.Collectors.joining;

import dev.chandler.cli.module.project.Sdk;
import dev.chandler.install.AddonManifests;
import dev.chandler.install.BaseManifests;
import dev.chandler.install.InstallValues;
import dev.chandler.install.Release;
import dev.chandler.install.chart.OperatorChart;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code chandler manifests}. */
@Command(
    name = "manifests",
    description =
        "Prints what install applies. Without --name, only the CRDs, RBAC and policy, for an operator that you run yourself.")
public final class ManifestsCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ValueOptions options = new ValueOptions();

  @Option(
      names = "--chart",
      paramLabel = "DIR",
      description = "Writes the Helm chart there instead. The other flags set its default values.")
  @Nullable Path chart;

  @Override
  public Integer call() throws IOException {
    var release = new Release(Sdk.release(), options.over(InstallValues.DEFAULT));
    if (chart != null) {
      new OperatorChart(release).write(chart);
      spec.commandLine().getOut().println("Wrote " + chart);
    } else {
      var yaml = objects(release).stream().map(new KubernetesSerialization()::asYaml);
      spec.commandLine().getOut().println(yaml.collect(joining()).strip());
    }
    return CommandLine.ExitCode.OK;
  }

  private List<HasMetadata> objects(Release release) {
    var values = release.values();
    if (!values.name().isEmpty()) {
      return release.objects();
    }
    if (options.shapesPods()) {
      throw new ParameterException(spec.commandLine(), "The Deployments need --name");
    }
    return Stream.concat(
            BaseManifests.all(values.dropIns()).stream(),
            AddonManifests.all().stream().filter(_ -> values.addons()))
        .toList();
  }
}
