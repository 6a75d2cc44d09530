package dev.chandler.sandbox.elasticache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;

/** A minimal Valkey client, for commands whose reply is a single string. */
final class ValkeyConnection implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 30_000;

  /** The server's answer was an error. */
  static final class Rejected extends IOException {
    Rejected(String message) {
      super(message);
    }
  }

  private final Socket socket;
  private final BufferedReader replies;

  private ValkeyConnection(Socket socket) throws IOException {
    this.socket = socket;
    replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }

  static ValkeyConnection open(String host, int port, String user, String password)
      throws IOException {
    var socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      var connection = new ValkeyConnection(socket);
      connection.call(List.of("AUTH", user, password));
      return connection;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  String call(List<String> command) throws IOException {
    var request = new StringBuilder("*" + command.size() + "\r\n");
    command.forEach(
        word -> request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n"));
    socket.getOutputStream().write(request.toString().getBytes(UTF_8));
    var first = line();
    return switch (first.charAt(0)) {
      case '-' -> throw new Rejected(first.substring(1));
      case '$' -> bulk(Integer.parseInt(first.substring(1)));
      default -> first.substring(1);
    };
  }

  /**
   * Reads a bulk string by lines. That works because the replies we request are ASCII with CRLF.
   */
  private String bulk(int length) throws IOException {
    var text = new StringBuilder();
    while (text.length() <= length) {
      text.append(line()).append("\r\n");
    }
    return text.substring(0, length);
  }

  private String line() throws IOException {
    var line = replies.readLine();
    if (line == null) {
      throw new EOFException("Valkey hung up");
    }
    return line;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
