package dev.chandler.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.operator.command.PinnedTools;
import java.nio.file.Path;

/** What its launcher tells the CLI about where it runs: a checkout, or an archive's part of one. */
public final class Checkout {
  private Checkout() {}

  /** The conda environment with the pinned tools. An archive installs it on the first call. */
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
