package dev.chandler.cli.module;

import dev.chandler.cli.options.Timeouts;
import dev.chandler.install.rollout.Wait;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a command that changes a module in a cluster. */
final class TargetOptions {
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "5m",
      description = "How long to wait for each step. Default: ${DEFAULT-VALUE}.")
  Duration timeout;

  KubernetesClient connect() {
    return cluster.connect(Optional.empty());
  }

  Wait waiting(CommandLine command) {
    return Timeouts.waitOf(timeout, command);
  }
}
