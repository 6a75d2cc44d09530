package dev.chandler.sandbox.server;

import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Where a server runs: its folder, and the private address that it must listen on. */
public final class ServerLocation {
  /** PEM files. The key is an EC key in PKCS #8. */
  public record Tls(Path certificate, Path key, Path authority) {}

  private final Path folder;
  private final CloudAuthority authority;
  private final String host = Servers.newHost();
  private final Map<String, Integer> ports = new HashMap<>();

  ServerLocation(Path folder, CloudAuthority authority) {
    this.folder = folder;
    this.authority = authority;
  }

  /**
   * Returns the server's folder, which lasts until the server is removed. It holds the server's
   * output in {@code server.log}.
   */
  public Path folder() {
    return folder;
  }

  /** Returns the server's private loopback address, where no other process competes for ports. */
  public String host() {
    return host;
  }

  /**
   * Returns the named listener's port on {@link #host}, which stays the same until the gateway
   * exits. A listener need not have a public address.
   */
  public synchronized int port(String listener) {
    while (!ports.containsKey(listener)) {
      try (var probe = new ServerSocket(0, 1, InetAddress.ofLiteral(host))) {
        if (!ports.containsValue(probe.getLocalPort())) {
          ports.put(listener, probe.getLocalPort());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return ports.get(listener);
  }

  /** Writes a new certificate that is good for these addresses and for {@link #host}. */
  public Tls certify(Collection<String> hosts) throws IOException {
    var issued = authority.issue(ImmutableSet.<String>builder().addAll(hosts).add(host).build());
    return new Tls(
        write("server.crt", issued.certificate()),
        write("server.key", issued.key()),
        CloudAuthority.certificateIn(authority.folder()));
  }

  /** Writes a file that only its owner can read. */
  public Path write(String name, String content) throws IOException {
    var file = Files.writeString(folder.resolve(name), content);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }

  /**
   * Runs a tool to completion, such as one that initializes a server's files.
   *
   * @throws IOException if the tool fails; the message has the end of the log
   */
  public void run(Command command, String input) throws IOException {
    new Child(command, folder).complete(input);
  }
}
