package dev.chandler.cli.options;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code -n} flag. */
public final class NamespaceOption {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace, as in kubectl.")
  @Nullable String name;

  public Optional<String> given() {
    return Optional.ofNullable(name);
  }
}
