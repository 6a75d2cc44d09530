package dev.chandler.cli.run;

import com.google.common.collect.Maps;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.runtime.text.Printable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler run}. */
@Command(
    name = "run",
    customSynopsis = "chandler run [OPTIONS] KIND/NAME -- COMMAND...",
    description =
        "Runs a local command with the variables and files that a workload's pods get, and exits as it does. Your own AWS_* variables and AWS configuration are kept from it.")
public final class RunCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = {"-c", "--container"},
      paramLabel = "NAME",
      description =
          "The container whose variables and files to use. Default: the first that is wired.")
  @Nullable String container;

  @Option(names = "--isolated", description = "Passes on nothing of your environment but PATH.")
  boolean isolated;

  @Parameters(
      index = "0",
      paramLabel = "KIND/NAME",
      description = "A deployment, statefulset, daemonset, replicaset, job, cronjob or pod.")
  String workload;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The command and its arguments.")
  List<String> command;

  @Override
  public Integer call() throws IOException, InterruptedException {
    var target =
        Workload.parse(workload)
            .orElseThrow(
                () ->
                    new ParameterException(
                        spec.commandLine(),
                        "'" + workload + "' is not a workload, such as deployment/orders"));
    try (var client = cluster.connect(namespace.given())) {
      var pod = target.wiredPod(client);
      var chosen = Workload.container(pod, container);
      var given = new Variables(pod, chosen, new DirectLookup(client));
      var variables = given.values();
      var err = spec.commandLine().getErr();
      given.warnings().forEach(it -> err.println("warning: " + Printable.line(it)));
      err.flush();
      try (var mounts = new Mounts(client, pod, chosen);
          var tokens = new ProjectedTokens(client, pod, mounts)) {
        tokens.provide(chosen, variables.values());
        var builder = new ProcessBuilder(command).inheritIO();
        var environment = builder.environment();
        environment.keySet().removeIf(this::isWithheld);
        // A profile or single sign-on in the user's own file would win over the pod's credentials.
        environment.put("AWS_CONFIG_FILE", "/dev/null");
        environment.putAll(Maps.transformValues(variables, mounts::adjust));
        return run(builder, mounts);
      }
    }
  }

  private boolean isWithheld(String variable) {
    if (variable.equals("PATH") || variable.equals("AWS_EC2_METADATA_DISABLED")) {
      return false;
    }
    return isolated || (variable.startsWith("AWS_") && !variable.equals("AWS_CA_BUNDLE"));
  }

  private static int run(ProcessBuilder builder, Mounts mounts)
      throws IOException, InterruptedException {
    var process = builder.start();
    // Ctrl-C must not leave the command running, or its credentials on disk.
    var onSignal =
        new Thread(
            () -> {
              process.destroy();
              process
                  .onExit()
                  .completeOnTimeout(process, 30, TimeUnit.SECONDS)
                  .join()
                  .destroyForcibly();
              mounts.close();
            });
    Runtime.getRuntime().addShutdownHook(onSignal);
    return process.waitFor();
  }
}
