package dev.chandler.sandbox.server;

import java.io.IOException;

/**
 * How to run a server. Its methods are called on a client's thread with the {@link Server} locked,
 * so they must not wait for a lock that is held around calls to that server. Make it a value that
 * holds all it needs, and {@link Servers#serve serve} a new one when that changes.
 */
public interface Program {
  /** Writes the server's files, and says how to run it. Called before every start. */
  Command prepare(ServerLocation site) throws IOException;

  /** Asked again and again once every door's private port is open. A failure counts as no. */
  default boolean isReady(ServerLocation site) throws IOException {
    return true;
  }

  /** Called once it is ready, and before any client is let in. */
  default void started(ServerLocation site) throws IOException {}
}
