package dev.chandler.cli.offline;

import dev.chandler.manifests.names.KustomizeConfig;
import dev.chandler.operator.kinds.AllKinds;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code chandler kustomize-config}. */
@Command(
    name = "kustomize-config",
    description =
        "Prints the file with which kustomize's namePrefix and nameSuffix follow the names in Chandler's objects.")
public final class KustomizeConfigCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine().getOut().println(KustomizeConfig.of(AllKinds.OFFLINE).strip());
  }
}
