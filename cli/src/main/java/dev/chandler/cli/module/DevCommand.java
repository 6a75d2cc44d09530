package dev.chandler.cli.module;

import dev.chandler.cli.module.cluster.DevSession;
import dev.chandler.cli.module.project.Project;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.sdk.deploy.ModuleNames;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code chandler module dev}. */
@Command(
    name = "dev",
    description =
        "Runs a module here, with your own permissions, and points the cluster at it. It reloads when a source changes, and cleans up on Ctrl-C.")
final class DevCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin FolderParameter folder = new FolderParameter();
  @Mixin TargetOptions target = new TargetOptions();
  @Mixin LogOption log = new LogOption();

  @Option(
      names = "--host",
      paramLabel = "NAME",
      description =
          "How the API server reaches this machine, such as host.docker.internal. Default: ${DEFAULT-VALUE}.")
  String host = "127.0.0.1";

  @Option(
      names = "--address",
      paramLabel = "IP",
      defaultValue = "127.0.0.1",
      description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
  InetAddress address;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port to listen on. Default: any that is free.")
  int port;

  @Override
  public Integer call() throws IOException {
    if (port < 0 || port > 65_535 || !host.matches("[A-Za-z0-9.:-]+")) {
      throw new ParameterException(
          spec.commandLine(), "--port takes a port, and --host a name or an address");
    }
    log.turnOn();
    var err = spec.commandLine().getErr();
    var project = folder.project();
    var client = target.connect();
    var seen = project.fingerprint();
    var first = project.load(err).module();
    try (var session =
        new DevSession(
            client,
            new ModuleNames(first.name()),
            new DevSession.Door(host, address, port),
            target.waiting(spec.commandLine()))) {
      Runtime.getRuntime().addShutdownHook(new Thread(session::close));
      session.serve(first);
      while (true) {
        seen = awaitChange(project, seen);
        try {
          session.serve(project.load(err).module());
        } catch (KubernetesClientException e) {
          err.println("chandler: not reloaded: " + ClusterOptions.describe(e));
        } catch (IOException | RuntimeException e) {
          err.println("chandler: not reloaded: " + e.getMessage());
        }
      }
    }
  }

  /**
   * Waits for a source to change. IOExceptions are ignored, since an editor may delete a temporary
   * file while the folder is being read.
   */
  private static String awaitChange(Project project, String seen) {
    return Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollInterval(Duration.ofMillis(300))
        .ignoreExceptionsInstanceOf(IOException.class)
        .forever()
        .until(project::fingerprint, it -> !it.equals(seen));
  }
}
