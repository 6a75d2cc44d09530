package dev.chandler.cli.serve;

import static java.util.stream.Collectors.joining;

import dev.chandler.operator.install.Manifests;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code chandler manifests}. */
@Command(
    name = "manifests",
    description = "Prints the CRDs, RBAC and policy that the operator needs in a cluster.")
public final class ManifestsCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine()
        .getOut()
        .println(
            Manifests.all().stream()
                .map(new KubernetesSerialization()::asYaml)
                .collect(joining())
                .strip());
  }
}
