package dev.chandler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.chandler.cli.account.AccountCommand;
import dev.chandler.cli.apply.ApplyCommand;
import dev.chandler.cli.apply.StatusCommand;
import dev.chandler.cli.doctor.DoctorCommand;
import dev.chandler.cli.install.InstallCommand;
import dev.chandler.cli.install.ManifestsCommand;
import dev.chandler.cli.install.UninstallCommand;
import dev.chandler.cli.log.Logging;
import dev.chandler.cli.module.ModuleCommand;
import dev.chandler.cli.offline.AddonsCommand;
import dev.chandler.cli.offline.RenderCommand;
import dev.chandler.cli.offline.ValidateCommand;
import dev.chandler.cli.operate.ApproveCommand;
import dev.chandler.cli.operate.ExportCommand;
import dev.chandler.cli.operate.LogsCommand;
import dev.chandler.cli.operate.ReconcileCommand;
import dev.chandler.cli.operate.RolesCommand;
import dev.chandler.cli.operate.RotateCommand;
import dev.chandler.cli.operate.StateCommand;
import dev.chandler.cli.operate.TakeoverCommand;
import dev.chandler.cli.options.ClusterOptions;
import dev.chandler.cli.options.CommandFailure;
import dev.chandler.cli.options.Durations;
import dev.chandler.cli.options.EscapingWriter;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.cli.plan.PlanCommand;
import dev.chandler.cli.qontract.ImportCommand;
import dev.chandler.cli.run.RunCommand;
import dev.chandler.cli.serve.AddonOperatorCommand;
import dev.chandler.cli.serve.OperatorCommand;
import dev.chandler.cli.serve.SandboxCommand;
import dev.chandler.core.Failure;
import dev.chandler.sandbox.SandboxException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code chandler} command. Failures exit 1, and usage errors 2. */
@Command(
    name = "chandler",
    description =
        "Declare what an app needs from the cloud. Chandler provisions it, proves that it works, and wires it into the pods.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Release.class,
    scope = CommandLine.ScopeType.INHERIT)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          ValidateCommand.class,
          RenderCommand.class,
          PlanCommand.class,
          ApplyCommand.class,
          StatusCommand.class,
          LogsCommand.class,
          DoctorCommand.class,
          AccountCommand.class,
          ApproveCommand.class,
          ReconcileCommand.class,
          RotateCommand.class,
          RolesCommand.class,
          RunCommand.class,
          ExportCommand.class,
          ImportCommand.class,
          StateCommand.class,
          TakeoverCommand.class,
          AddonsCommand.class,
          ModuleCommand.class,
          SandboxCommand.class,
          InstallCommand.class,
          UninstallCommand.class,
          ManifestsCommand.class,
          OperatorCommand.class,
          AddonOperatorCommand.class,
          CompletionCommand.class);

  private static final Map<String, Class<?>> SERVERS =
      Map.of("operator", OperatorCommand.class, "addon-operator", AddonOperatorCommand.class);

  private Main() {}

  public static void main(String[] args) {
    var arguments = LeadingFlags.of(List.of(args));
    var server = SERVERS.get(arguments.firstWord());
    // Commands report for themselves; only the operator keeps a log. A module turns its own on.
    if (server != null) {
      Logging.start();
    } else {
      Logging.silence();
    }
    // Reading every command's flags takes a second, for which admission would wait.
    var chandler = commandLine(server == null ? COMMANDS : List.of(server));
    System.exit(chandler.execute(arguments.afterCommand(chandler).toArray(String[]::new)));
  }

  public static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    var root = new CommandLine(new Main());
    commands.forEach(root::addSubcommand);
    return root.setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, Durations::parse)
        .registerConverter(ObjectName.class, ObjectName::parse)
        .setExecutionStrategy(Main::execute)
        .setExecutionExceptionHandler(
            (failure, command, _) -> report(failure, EscapingWriter.over(command.getErr())));
  }

  /**
   * Help and usage are printed outside this, since they have colours and no text but the caller's
   * own.
   */
  private static int execute(CommandLine.ParseResult parsed) {
    var helped = CommandLine.executeHelpRequest(parsed);
    if (helped != null) {
      return helped;
    }
    var root = parsed.commandSpec().commandLine();
    var out = root.getOut();
    var err = root.getErr();
    try {
      root.setOut(EscapingWriter.over(out)).setErr(EscapingWriter.over(err));
      return new CommandLine.RunLast().execute(parsed);
    } finally {
      root.setOut(out).setErr(err);
    }
  }

  private static int report(Exception failure, PrintWriter err) {
    var message =
        switch (failure) {
          case CommandFailure _, SandboxException _ -> failure.getMessage();
          case Failure e -> e.advice();
          case KubernetesClientException e -> ClusterOptions.describe(e);
          case IOException e -> CommandFailure.describe(e);
          default -> Throwables.getStackTraceAsString(failure).strip();
        };
    err.println("chandler: " + message);
    return CommandLine.ExitCode.SOFTWARE;
  }

  /** The version in the jar's manifest. */
  static final class Release implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "chandler "
            + requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }
}
