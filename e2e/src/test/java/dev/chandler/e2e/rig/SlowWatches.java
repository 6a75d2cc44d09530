package dev.chandler.e2e.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;

/** A proxy for the API server that passes watch events on late, and all else at once. */
public final class SlowWatches implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final AtomicInteger delayed = new AtomicInteger();
  private final SSLContext tls;
  private final URI server;
  private final Duration delay;

  /** Requests arrive in plain HTTP, and go on with the kubeconfig's certificate. */
  public SlowWatches(String kubeconfig, Duration delay) throws Exception {
    var config = Config.fromKubeconfig(kubeconfig);
    this.tls = io.fabric8.kubernetes.client.internal.SSLUtils.sslContext(config);
    this.server = URI.create(config.getMasterUrl());
    this.delay = delay;
    Thread.startVirtualThread(this::accept);
  }

  public String kubeconfig() {
    return """
        apiVersion: v1
        kind: Config
        current-context: slow
        contexts: [{name: slow, context: {cluster: slow}}]
        clusters: [{name: slow, cluster: {server: 'http://127.0.0.1:%d'}}]
        """
        .formatted(listener.getLocalPort());
  }

  public int delayed() {
    return delayed.get();
  }

  private void accept() {
    try {
      while (true) {
        var client = listener.accept();
        var upstream = tls.getSocketFactory().createSocket(server.getHost(), server.getPort());
        client.setTcpNoDelay(true);
        upstream.setTcpNoDelay(true);
        var watching = new AtomicBoolean();
        Thread.startVirtualThread(
            () ->
                copy(
                    client,
                    upstream,
                    bytes -> {
                      watching.compareAndSet(
                          false, new String(bytes, UTF_8).contains("watch=true"));
                      return false;
                    }));
        Thread.startVirtualThread(() -> copy(upstream, client, _ -> watching.get()));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void copy(Socket from, Socket to, Predicate<byte[]> isLate) {
    try (from;
        to;
        var writer = Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory())) {
      var buffer = new byte[1 << 16];
      for (int count = from.getInputStream().read(buffer);
          count > 0;
          count = from.getInputStream().read(buffer)) {
        var bytes = Arrays.copyOf(buffer, count);
        var late = isLate.test(bytes);
        delayed.addAndGet(late ? 1 : 0);
        var _ =
            writer.schedule(
                () -> ByteSource.wrap(bytes).copyTo(to.getOutputStream()),
                late ? delay.toMillis() : 0,
                TimeUnit.MILLISECONDS);
      }
    } catch (IOException closed) {
      // One side has hung up, and closing tells the other.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
