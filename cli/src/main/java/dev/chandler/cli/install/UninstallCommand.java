package dev.chandler.cli.install;

import dev.chandler.api.Api;
import dev.chandler.cli.options.Timeouts;
import dev.chandler.install.cluster.InstalledChandler;
import dev.chandler.install.cluster.Uninstaller;
import dev.chandler.operator.command.ClusterOptions;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler uninstall}. */
@Command(
    name = "uninstall",
    description =
        "Takes Chandler off a cluster. Every cloud resource, object, Secret, Ledger and key stays, so install carries on from there.")
public final class UninstallCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for each step. Default: 10m.")
  Duration timeout = Duration.ofMinutes(10);

  @Override
  public void run() {
    var wait = Timeouts.waitOf(timeout, spec.commandLine());
    try (var client = cluster.connect(Optional.empty())) {
      if (client.namespaces().withName(Api.NAMESPACE).get() == null) {
        spec.commandLine().getOut().println("Chandler is not installed in this cluster");
        return;
      }
      new Uninstaller(new InstalledChandler(client), wait).uninstall();
    }
  }
}
