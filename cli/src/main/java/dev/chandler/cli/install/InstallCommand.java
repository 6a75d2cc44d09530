package dev.chandler.cli.install;

import dev.chandler.api.Account;
import dev.chandler.cli.module.project.Sdk;
import dev.chandler.cli.options.Timeouts;
import dev.chandler.install.InstallValues;
import dev.chandler.install.Release;
import dev.chandler.install.cluster.InstalledChandler;
import dev.chandler.install.cluster.Installer;
import dev.chandler.install.cluster.Preflight;
import dev.chandler.operator.command.ClusterOptions;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler install}. */
@Command(
    name = "install",
    description =
        "Installs or upgrades Chandler, and waits until it answers. Flags that you leave out stay as they were last given.")
public final class InstallCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin ValueOptions options = new ValueOptions();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for each step. Default: 10m.")
  Duration timeout = Duration.ofMinutes(10);

  @Override
  public void run() {
    var wait = Timeouts.waitOf(timeout, spec.commandLine());
    var _ = options.over(InstallValues.DEFAULT);
    var out = spec.commandLine().getOut();
    try (var client = cluster.connect(Optional.empty())) {
      var site = new InstalledChandler(client);
      var release = new Release(Sdk.release(), options.over(site.lastValues()));
      new Preflight(site, release, options.image != null).check();
      out.printf(
          "Installing Chandler %s as %s on %s%n",
          release.version(), release.values().name(), client.getMasterUrl());
      new Installer(site, release, wait).install();
      out.println(
          client.resources(Account.class).list().getItems().isEmpty()
              ? "Chandler is running. It needs an Account next: see chandler account bootstrap --help"
              : "Chandler is running. To check it: chandler doctor");
    }
  }
}
