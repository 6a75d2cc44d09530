package dev.chandler.sandbox.rds.engine;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs PostgreSQL as the user "nobody", because it refuses to run as root. The process keeps root's
 * access to files, since the sandbox and its tools may be in root's home.
 *
 * @param prefix the command that switches the user; empty unless this process runs as root
 */
record Unprivileged(List<String> prefix) {
  private static final int NOBODY = 65_534;
  private static final List<String> NAMESPACE = List.of("unshare", "--user");

  /** The fallback for containers, which often forbid user namespaces. */
  private static final List<String> OTHER_USER =
      List.of(
          "setpriv",
          "--reuid=" + NOBODY,
          "--regid=" + NOBODY,
          "--clear-groups",
          "--securebits=+no_setuid_fixup",
          "--inh-caps=+dac_override",
          "--ambient-caps=+dac_override");

  static Unprivileged find() throws IOException {
    if (new UnixSystem().getUid() != 0) {
      return new Unprivileged(List.of());
    }
    for (var prefix : List.of(NAMESPACE, OTHER_USER)) {
      var way = new Unprivileged(prefix);
      if (way.works()) {
        return way;
      }
    }
    throw new IOException(
        "PostgreSQL does not run as root, and neither unshare nor setpriv works here."
            + " Install util-linux, or start the sandbox as another user.");
  }

  List<String> command(String... arguments) {
    return Stream.concat(prefix.stream(), Stream.of(arguments)).toList();
  }

  /**
   * Makes PostgreSQL's user the owner of the data folder, as PostgreSQL requires. In a user
   * namespace, root's files already appear to belong to that user.
   */
  void claim(Path folder) throws IOException {
    if (!prefix.isEmpty()) {
      Files.setAttribute(folder, "unix:uid", prefix.equals(OTHER_USER) ? NOBODY : 0);
    }
  }

  private boolean works() throws InterruptedIOException {
    try {
      return new ProcessBuilder(command("true")).redirectError(Redirect.DISCARD).start().waitFor()
          == 0;
    } catch (IOException notInstalled) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
