package dev.chandler.sandbox.server;

import java.io.IOException;

/**
 * Describes how to run a server. The methods are called on a client's thread while the {@link
 * Server} is locked, so they must not wait for any lock that is held around calls to that server.
 * Implement a program as an immutable value, and pass a new one to {@link Servers#serve} when its
 * settings change.
 */
public interface Program {
  /** Writes the server's files, and returns the command to run. Called before every start. */
  Command prepare(ServerLocation site) throws IOException;

  /**
   * Returns whether the server is ready. Polled once the server accepts connections for all its
   * public addresses. An IOException counts as not ready.
   */
  default boolean isReady(ServerLocation site) throws IOException {
    return true;
  }

  /** Called once the server is ready, before any client is let in. */
  default void started(ServerLocation site) throws IOException {}
}
