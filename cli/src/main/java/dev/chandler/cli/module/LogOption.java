package dev.chandler.cli.module;

import dev.chandler.operator.log.Logging;
import picocli.CommandLine.Option;

/** The {@code --log-level} flag, for a policy module that runs inside the CLI. */
final class LogOption {
  enum Level {
    DEBUG,
    INFO,
    WARN,
    ERROR,
    OFF
  }

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "debug, info (the default), warn, error or off.")
  Level level = Level.INFO;

  void turnOn() {
    Logging.forPolicyModule(level.name());
  }
}
