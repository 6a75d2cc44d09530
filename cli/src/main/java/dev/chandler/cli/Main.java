package dev.chandler.cli;

import dev.chandler.cli.account.AccountCommand;
import dev.chandler.cli.apply.ApplyCommand;
import dev.chandler.cli.apply.StatusCommand;
import dev.chandler.cli.doctor.DoctorCommand;
import dev.chandler.cli.history.HistoryCommand;
import dev.chandler.cli.importers.ImportCommand;
import dev.chandler.cli.install.InstallCommand;
import dev.chandler.cli.install.ManifestsCommand;
import dev.chandler.cli.install.UninstallCommand;
import dev.chandler.cli.module.ModuleCommand;
import dev.chandler.cli.move.ForgetCommand;
import dev.chandler.cli.move.MoveCommand;
import dev.chandler.cli.move.PurgeCommand;
import dev.chandler.cli.offline.AddonsCommand;
import dev.chandler.cli.offline.KustomizeConfigCommand;
import dev.chandler.cli.offline.RenderCommand;
import dev.chandler.cli.offline.ValidateCommand;
import dev.chandler.cli.operate.ApproveCommand;
import dev.chandler.cli.operate.ExportCommand;
import dev.chandler.cli.operate.LogsCommand;
import dev.chandler.cli.operate.ReconcileCommand;
import dev.chandler.cli.operate.RestoreCommand;
import dev.chandler.cli.operate.RolesCommand;
import dev.chandler.cli.operate.RotateCommand;
import dev.chandler.cli.operate.StateCommand;
import dev.chandler.cli.operate.TakeoverCommand;
import dev.chandler.cli.options.EscapingWriter;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.cli.plan.PlanCommand;
import dev.chandler.cli.recipes.RecipesCommand;
import dev.chandler.cli.run.RunCommand;
import dev.chandler.cli.sandbox.SandboxCommand;
import dev.chandler.operator.command.AddonOperatorCommand;
import dev.chandler.operator.command.CommandLines;
import dev.chandler.operator.command.OperatorCommand;
import dev.chandler.operator.log.Logging;
import dev.chandler.runtime.proxy.Proxies;
import dev.chandler.sandbox.SandboxException;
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
    versionProvider = CommandLines.Version.class,
    scope = CommandLine.ScopeType.INHERIT)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          ValidateCommand.class,
          RenderCommand.class,
          KustomizeConfigCommand.class,
          PlanCommand.class,
          ApplyCommand.class,
          StatusCommand.class,
          LogsCommand.class,
          HistoryCommand.class,
          DoctorCommand.class,
          AccountCommand.class,
          ApproveCommand.class,
          ReconcileCommand.class,
          RotateCommand.class,
          RestoreCommand.class,
          MoveCommand.class,
          ForgetCommand.class,
          PurgeCommand.class,
          RolesCommand.class,
          RunCommand.class,
          ExportCommand.class,
          ImportCommand.class,
          StateCommand.class,
          TakeoverCommand.class,
          AddonsCommand.class,
          RecipesCommand.class,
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
    Proxies.install();
    var arguments = LeadingFlags.of(List.of(args));
    var server = SERVERS.get(arguments.firstWord());
    // Commands print their own output, so only the operators log. A command that runs a policy
    // module turns logging on for itself.
    if (server != null) {
      Logging.forServer();
    } else {
      Logging.silence();
    }
    // An operator loads only its own command. Loading all would delay admission by a second.
    var chandler = commandLine(server == null ? COMMANDS : List.of(server));
    System.exit(chandler.execute(arguments.afterCommand(chandler).toArray(String[]::new)));
  }

  public static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    var root = new CommandLine(new Main());
    commands.forEach(root::addSubcommand);
    return CommandLines.configured(root)
        .registerConverter(ObjectName.class, ObjectName::parse)
        .setExecutionStrategy(Main::execute)
        .setExecutionExceptionHandler(
            (failure, command, _) ->
                CommandLines.report(
                    failure instanceof SandboxException
                        ? String.valueOf(failure.getMessage())
                        : CommandLines.describe(failure),
                    EscapingWriter.over(command.getErr())));
  }

  /**
   * Runs a command with its output escaped. Help and usage are not escaped, since they have colours
   * and contain no text but the caller's own.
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
}
