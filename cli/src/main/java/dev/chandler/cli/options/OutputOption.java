package dev.chandler.cli.options;

import picocli.CommandLine.Option;

/** The {@code -o} flag. */
public final class OutputOption {
  enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  Format format = Format.TEXT;

  public boolean isJson() {
    return format == Format.JSON;
  }
}
