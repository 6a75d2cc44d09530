package dev.chandler.cli.serve;

import dev.chandler.cli.options.Checkout;
import dev.chandler.cli.options.ClusterOptions;
import dev.chandler.operator.ChandlerOperator;
import dev.chandler.tofu.engine.Engine;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code chandler operator}. */
@Command(
    name = "operator",
    description = "Runs the operator until it is stopped. The sandbox starts it for you.")
public final class OperatorCommand implements Callable<Integer> {

  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = "--installation",
      required = true,
      paramLabel = "NAME",
      description = "Part of every cloud name and ownership tag. Keep it for the life of the data.")
  String installation;

  @Option(
      names = "--work-dir",
      required = true,
      paramLabel = "DIR",
      description = "A private folder for OpenTofu's runs.")
  Path workFolder;

  @Option(
      names = "--webhook-url",
      required = true,
      paramLabel = "URL",
      description = "Where the API server reaches the webhook, such as https://127.0.0.1:8443.")
  URI webhookUrl;

  @Option(
      names = "--webhook-address",
      paramLabel = "IP",
      defaultValue = "127.0.0.1",
      description = "The address to listen on, at the URL's port. Default: ${DEFAULT-VALUE}.")
  InetAddress webhookAddress;

  @Option(
      names = "--tools",
      paramLabel = "DIR",
      description =
          "Holds bin/tofu, and the provider mirror in plugins/. Default: the checkout's tools.")
  @Nullable Path tools;

  @Option(
      names = "--plan-workers",
      paramLabel = "N",
      description = "How many plans run at once. Default: ${DEFAULT-VALUE}.")
  int planners = 4;

  @Option(
      names = "--apply-workers",
      paramLabel = "N",
      description =
          "How many applies run at once, at about 90 MiB each. Default: ${DEFAULT-VALUE}.")
  int appliers = 12;

  @Option(
      names = "--drift-interval",
      paramLabel = "TIME",
      defaultValue = "10m",
      description = "How often each object is compared with the cloud. Default: ${DEFAULT-VALUE}.")
  Duration driftInterval;

  @Override
  public Integer call() throws IOException, InterruptedException {
    var settings = settings();
    var client = new KubernetesClientBuilder().withConfig(cluster.config()).build();
    var operator = new ChandlerOperator(client, settings, InstantSource.system());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(operator)));
    Thread.currentThread().join();
    return CommandLine.ExitCode.OK;
  }

  private ChandlerOperator.Settings settings() {
    require(
        installation.matches("[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?"),
        "--installation takes up to 40 lower-case letters, digits and hyphens");
    require(
        "https".equals(webhookUrl.getScheme()) && webhookUrl.getPort() > 0,
        "--webhook-url takes an https URL with a port");
    require(
        planners > 0 && appliers > 0 && driftInterval.isPositive(),
        "--plan-workers, --apply-workers and --drift-interval must be above zero");
    var home = Objects.requireNonNullElseGet(tools, Checkout::tools).toAbsolutePath();
    var engine =
        new Engine.Settings(
            home.resolve("bin/tofu"),
            home.resolve("plugins"),
            workFolder,
            System.getenv(),
            planners,
            appliers);
    return new ChandlerOperator.Settings(
        installation,
        engine,
        driftInterval,
        new InetSocketAddress(webhookAddress, webhookUrl.getPort()),
        webhookUrl);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  private static void stop(ChandlerOperator operator) {
    try {
      operator.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
