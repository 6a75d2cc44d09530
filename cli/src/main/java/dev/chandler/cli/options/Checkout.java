package dev.chandler.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.operator.command.PinnedTools;
import java.nio.file.Path;

/**
 * The location that the CLI runs from, as its launcher reports it: a checkout, or the part of a
 * checkout that a release archive holds.
 */
public final class Checkout {
  private Checkout() {}

  /**
   * Returns the conda environment with the pinned tools. In a release archive, the first call
   * installs it.
   */
  public static Path tools() {
    return PinnedTools.folder();
  }

  /** What the user types to run the CLI, for hints. */
  public static String command() {
    return requireNonNullElse(System.getenv("CHANDLER_COMMAND"), "chandler");
  }

  /** The pinned JDK, which need not be what this process runs on. */
  public static Path jdk() {
    return tools().resolve("lib/jvm");
  }

  public static Path file(String path) {
    return PinnedTools.launcherPath("chandler.checkout").resolve(path);
  }
}
