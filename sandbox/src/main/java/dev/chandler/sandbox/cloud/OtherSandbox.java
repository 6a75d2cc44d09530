package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Forwards S3 Control calls to another sandbox's gateway. S3 Control prefixes the endpoint's host
 * with the account id, so its calls reach the operator's proxy (this gateway) instead of the
 * endpoint. If the Account's endpoint is another sandbox, the call must be passed on.
 */
final class OtherSandbox {
  private static final Pattern HOST = Pattern.compile("\\d{12}\\.127\\.0\\.0\\.1:(\\d{1,5})");

  private OtherSandbox() {}

  /** Forwards a request that is addressed to another loopback port. Otherwise returns empty. */
  static Optional<Reply> forward(Request request, int ownPort) throws IOException {
    var host = HOST.matcher(request.header("host"));
    if (!host.matches() || Integer.parseInt(host.group(1)) == ownPort) {
      return Optional.empty();
    }
    // The request is written by hand: Java's HTTP clients reject such a host name, and the host
    // cannot be changed because the signature covers it.
    var head = new StringBuilder(request.method() + " " + request.target() + " HTTP/1.0\r\n");
    request
        .headers()
        .forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    try (var socket = new Socket(java.net.Proxy.NO_PROXY)) {
      socket.connect(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(host.group(1))));
      socket.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
      request.body().copyTo(socket.getOutputStream());
      var reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return Optional.of(
          Reply.of(
              Integer.parseInt(reply.substring(9, 12)),
              "application/xml",
              reply.substring(reply.indexOf("\r\n\r\n") + 4)));
    }
  }
}
