package dev.chandler.sandbox.server;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens at a public address, and relays each connection to the server, starting it if needed. */
final class PortForwarder {
  private static final Logger LOG = LoggerFactory.getLogger(PortForwarder.class);

  private final PublicAddress door;
  private final Server server;
  private final ServerSocket socket;
  private final Thread acceptor;

  PortForwarder(PublicAddress door, Server server) throws IOException {
    this.door = door;
    this.server = server;
    try {
      socket = new ServerSocket(door.port(), 0, InetAddress.ofLiteral(door.host()));
    } catch (BindException e) {
      throw new IOException(
          "Cannot listen on %s:%d. Does another program have that port on every address?"
              .formatted(door.host(), door.port()),
          e);
    }
    acceptor = Thread.startVirtualThread(this::accept);
  }

  private void accept() {
    while (!socket.isClosed()) {
      try {
        var client = socket.accept();
        Thread.startVirtualThread(() -> serve(client));
      } catch (IOException e) {
        LOG.debug("No client was accepted at {}", door, e);
      }
    }
  }

  private void serve(Socket client) {
    try (client;
        var inner = new Socket(Proxy.NO_PROXY)) {
      if (server.isCutOff(door)) {
        return;
      }
      var site = server.start();
      inner.connect(new InetSocketAddress(site.host(), site.port(door.listener())));
      SocketRelay.join(client, inner);
    } catch (IOException | RuntimeException e) {
      LOG.error("Could not serve a client at {}", door, e);
    }
  }

  /** Stops listening, and frees the port before it returns. Open connections are not closed. */
  void close() throws IOException {
    socket.close();
    Uninterruptibles.joinUninterruptibly(acceptor);
  }
}
