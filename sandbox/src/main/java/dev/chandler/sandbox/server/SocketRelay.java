package dev.chandler.sandbox.server;

import java.io.IOException;
import java.net.Socket;

/** Passes bytes both ways between two sockets. */
public final class SocketRelay {
  private SocketRelay() {}

  /** Relays bytes in both directions, and returns when the server closes its side. */
  public static void join(Socket client, Socket server) throws IOException {
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    Thread.startVirtualThread(() -> pass(client, server));
    pass(server, client);
  }

  private static void pass(Socket from, Socket to) {
    try {
      try {
        from.getInputStream().transferTo(to.getOutputStream());
      } finally {
        to.shutdownOutput();
      }
    } catch (IOException hungUp) {
      // Either side may drop the connection without closing it cleanly.
    }
  }
}
