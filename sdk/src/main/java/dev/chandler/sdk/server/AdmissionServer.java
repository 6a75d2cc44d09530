package dev.chandler.sdk.server;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.chandler.runtime.tls.KeyAndCertificate;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.Verdict;
import dev.chandler.sdk.admission.Admission;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/** Serves modules over HTTPS, at {@code /mutate/<name>} and {@code /validate/<name>}. */
public final class AdmissionServer implements AutoCloseable {
  /**
   * The path that denies every request with {@link #PROBE_ANSWER}, to show that the server can be
   * reached.
   */
  public static final String PROBE_PATH = "/probe";

  public static final String PROBE_ANSWER = "the module answers";

  /** Large enough for a review with two objects of the largest size that the API server accepts. */
  static final int MAX_BODY_BYTES = 7 << 20;

  /** More than the 600 requests that an API server has in flight by default. */
  private static final int MAX_THREADS = 1024;

  /**
   * How long to keep serving after the signal to stop. Kubernetes signals a pod and removes it from
   * its Service at the same time, but the removal takes a while to have effect.
   */
  private static final Duration DRAIN = Duration.ofSeconds(5);

  static {
    // The JDK reads these properties when its first server starts. Without nodelay, each reply
    // waits 40 ms for Nagle's algorithm. The idle interval is longer than the API server's 90 s, so
    // the API server closes an idle connection first and never sends on one that is closing.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.idleInterval", "120");
  }

  private final HttpsServer server;
  private final Deadlines deadlines;

  // Virtual threads are not preempted, so with those, two spinning callbacks would stop all others.
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("admission-", 0).factory());

  private volatile boolean draining;

  /**
   * Serves each capability as a separate module with the capability's name, all with one
   * certificate.
   */
  public AdmissionServer(
      InetSocketAddress address, KeyAndCertificate identity, List<Capability> capabilities)
      throws IOException {
    this(address, identity.sslContext(), separately(capabilities), new CompositeMeterRegistry());
  }

  /** Starts the server, and returns once it is listening. */
  public AdmissionServer(
      InetSocketAddress address, SSLContext tls, List<Admission> admissions, MeterRegistry meters)
      throws IOException {
    server = HttpsServer.create(address, MAX_THREADS);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.setExecutor(threads);
    deadlines = new Deadlines();
    admissions.forEach(each -> route(each.path(), new Endpoint(each, deadlines, meters)::serve));
    route(PROBE_PATH, AdmissionServer::answerProbe);
    server.start();
  }

  /**
   * Returns the stages of each capability, treated as a separate module with the capability's name.
   */
  public static List<Admission> separately(List<Capability> capabilities) {
    return capabilities.stream()
        .map(it -> CapabilityModule.of(it.name(), it))
        .flatMap(it -> Admission.of(it, it.settings()).stream())
        .toList();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** Returns a fault that only a restart would fix, if there is one. */
  public Optional<String> fault() {
    return deadlines.hasRunaway()
        ? Optional.of("a callback has ignored its deadline for a minute")
        : Optional.empty();
  }

  /**
   * Keeps answering, but closes each connection after its reply, so that callers move to another
   * replica. The returned future completes once they have had time to move.
   */
  public CompletableFuture<?> drain() {
    draining = true;
    return new CompletableFuture<Boolean>()
        .completeOnTimeout(true, DRAIN.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Serves a further path.
   *
   * @hidden
   */
  public void route(String path, HttpHandler handler) {
    server.createContext(
        path,
        exchange -> {
          if (draining) {
            exchange.getResponseHeaders().set("Connection", "close");
          }
          handler.handle(exchange);
        });
  }

  private static void answerProbe(HttpExchange exchange) throws IOException {
    var uid = ReviewCodec.uid(exchange.getRequestBody().readNBytes(1 << 16));
    if (uid.isPresent()) {
      ReviewCodec.answer(exchange, uid.get(), Verdict.deny(PROBE_ANSWER));
    } else {
      ReviewCodec.fail(exchange, 400);
    }
  }

  /** Stops the server, after waiting for the calls in flight. */
  @Override
  public void close() {
    server.stop(5);
    threads.shutdownNow();
    deadlines.close();
  }
}
