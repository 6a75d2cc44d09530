package dev.chandler.aws;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;

/** The operator's way to a server, which it need not have. */
public final class Reachability {
  /** How long a server that can be reached may take over a login. */
  public static final int ANSWER_MILLIS = 60_000;

  private static final int CONNECT_MILLIS = 3_000;

  private Reachability() {}

  /** Empty if a connection can be opened. A security group drops packets, so this wait is short. */
  public static Optional<LoginStep.Answer> lacking(String host, int port) {
    try (var socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(new LoginStep.NoAnswer("has no route to " + host + ":" + port));
    }
  }

  /**
   * What a failed connection shows. A proxy on the way may take one and then drop it.
   *
   * @param authority the field of the Account's {@code network.authorities} for this server
   */
  public static LoginStep.Answer explain(Exception failure, String authority) {
    return Throwables.getCausalChain(failure).stream()
            .anyMatch(
                it ->
                    it instanceof CertificateException || it instanceof SSLPeerUnverifiedException)
        ? new LoginStep.Unusable(
            "has a certificate that its Secret does not trust",
            "Check the Account's network.authorities." + authority + ".")
        : new LoginStep.NoAnswer("got no answer from the server");
  }
}
