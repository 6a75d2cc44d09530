package dev.chandler.cli.module;

import dev.chandler.sdk.text.LogStream;
import picocli.CommandLine.Option;

/** The level of the log of a module that runs inside the CLI. */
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

  /** It takes effect only if no logger has been made yet. */
  void turnOn() {
    LogStream.install();
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", level.name());
    System.setProperty("org.slf4j.simpleLogger.log.io.fabric8", "error");
  }
}
