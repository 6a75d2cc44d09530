package dev.chandler.cli.input;

import dev.chandler.cli.options.NamespaceOption;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code -f} flag. */
public final class FileOptions {
  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "PATH",
      description =
          "A file, a folder of .yaml, .yml and .json files, or - for standard input. May be repeated.")
  List<Path> paths;

  @Option(
      names = {"-R", "--recursive"},
      description = "Reads the folders inside folders too.")
  boolean recursive;

  public Input read(NamespaceOption namespace) {
    return Input.read(paths, recursive, namespace.given());
  }
}
