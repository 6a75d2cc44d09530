package dev.chandler.cli.options;

import dev.chandler.install.rollout.Wait;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Turns a command's {@code --timeout} into a {@link Wait}. */
public final class Timeouts {
  private Timeouts() {}

  /** Call this before the command's first write, since it may reject the value. */
  public static Wait waitOf(Duration limit, CommandLine command) {
    if (limit.compareTo(Duration.ofSeconds(1)) < 0) {
      throw new ParameterException(command, "--timeout is at least 1s");
    }
    return new Wait(limit, command.getOut(), () -> false);
  }
}
