package dev.chandler.core;

import java.io.IOException;

/** Keeps a child process from outliving a parent that is killed. */
public final class OrphanKiller {
  private OrphanKiller() {}

  /**
   * Starts a shell that kills the child when this process exits. The shell waits on a pipe from
   * this process, which closes however the process ends.
   */
  public static void tie(Process child) throws IOException {
    var watcher =
        new ProcessBuilder(
                "/bin/sh",
                "-c",
                "trap '' INT TERM; read -r _; kill -9 \"$0\"",
                Long.toString(child.pid()))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    var _ = child.onExit().thenRun(watcher.toHandle()::destroyForcibly);
  }
}
