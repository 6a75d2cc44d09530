package dev.chandler.operator.command;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that makes a process one of several replicas, with leader election. */
final class ReplicaOption {
  @Option(
      names = "--replica",
      paramLabel = "NAME",
      description =
          "This replica's name, for leader election. Default: it runs alone, with no election.")
  @Nullable String name;

  Optional<String> name() {
    return Optional.ofNullable(name);
  }
}
