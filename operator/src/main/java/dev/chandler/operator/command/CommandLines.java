package dev.chandler.operator.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Failure;
import dev.chandler.runtime.text.Printable;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import picocli.CommandLine;

/**
 * What the operator's command line and the CLI share. A failure exits with 1, and a usage error
 * with 2.
 */
public final class CommandLines {
  private CommandLines() {}

  /** Call this after all subcommands have been added. */
  public static CommandLine configured(CommandLine root) {
    return root.setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, Durations::parse)
        .setExecutionExceptionHandler(
            (failure, command, _) -> report(describe(failure), command.getErr()));
  }

  public static int report(String message, PrintWriter err) {
    err.println("chandler: " + message);
    return CommandLine.ExitCode.SOFTWARE;
  }

  /**
   * Describes a failure for the user. Only an unexpected exception is shown with its stack trace.
   */
  public static String describe(Exception failure) {
    return switch (failure) {
      case CommandFailure e ->
          e.getMessage()
              + e.details().stream().map(it -> "\n" + Printable.line(it)).collect(joining());
      case Failure e -> e.advice();
      case KubernetesClientException e -> ClusterOptions.describe(e);
      case IOException e -> CommandFailure.describe(e);
      default -> Throwables.getStackTraceAsString(failure).strip();
    };
  }

  /** The version in the jar's manifest. */
  public static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "chandler "
            + requireNonNullElse(
                CommandLines.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }
}
