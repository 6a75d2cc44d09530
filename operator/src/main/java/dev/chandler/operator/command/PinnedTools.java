package dev.chandler.operator.command;

import dev.chandler.core.CommandFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds OpenTofu, Helm and the other pinned programs. */
public final class PinnedTools {
  private PinnedTools() {}

  /**
   * Returns the tools folder that the launcher script names. When the CLI runs from its release
   * archive, the first call installs the programs there.
   */
  public static Path folder() {
    var tools = launcherPath("chandler.tools");
    var script = System.getProperty("chandler.fetch");
    if (script != null && !Files.exists(tools.resolve(".complete"))) {
      install(launcherPath("chandler.checkout").resolve(script));
    }
    return tools;
  }

  /** A pinned program, unless the tools would have to be installed first. */
  public static Optional<Path> ifInstalled(String program) {
    return Optional.ofNullable(System.getProperty("chandler.tools"))
        .map(Path::of)
        .filter(it -> Files.exists(it.resolve(".complete")))
        .map(it -> it.resolve("bin").resolve(program));
  }

  /** A path that the launcher passes as a system property. */
  public static Path launcherPath(String property) {
    var value = System.getProperty(property);
    if (value == null) {
      throw new CommandFailure(
          "this needs the pinned tools. Run it through ./chandler, or an archive's bin/chandler");
    }
    return Path.of(value);
  }

  private static void install(Path script) {
    try {
      var process = new ProcessBuilder("bash", script.toString()).inheritIO().start();
      if (process.onExit().join().exitValue() != 0) {
        throw new CommandFailure("this command needs the pinned tools, which are not installed");
      }
    } catch (IOException e) {
      throw new CommandFailure("cannot install the pinned tools: " + e.getMessage());
    }
  }
}
