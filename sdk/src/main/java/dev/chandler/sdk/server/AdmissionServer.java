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
  /** Denies whatever it is sent with {@link #PROBE_ANSWER}, to show that it can be reached. */
  public static final String PROBE_PATH = "/probe";

  public static final String PROBE_ANSWER = "the module answers";

  /** A review can hold two objects of the API server's largest size. */
  static final int MAX_BODY_BYTES = 7 << 20;

  /** Above the 600 requests that an API server has in flight by default. */
  private static final int MAX_THREADS = 1024;

  /**
   * Kubernetes stops sending to a pod and signals it at the same time, and the first takes longer.
   */
  private static final Duration DRAIN = Duration.ofSeconds(5);

  static {
    // These are read when a first server starts. Without the first, each reply waits 40 ms on
    // Nagle's algorithm. With the second, the API server is the one to close an idle connection, at
    // 90 s, and so never sends on one that is closing.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.idleInterval", "120");
  }

  private final HttpsServer server;
  private final Deadlines deadlines;

  // Not virtual threads: those are not preempted, so two callbacks that spin would stop all others.
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("admission-", 0).factory());

  private volatile boolean draining;

  /** Serves each capability as a module of its own name, with one certificate. */
  public AdmissionServer(
      InetSocketAddress address, KeyAndCertificate identity, List<Capability> capabilities)
      throws IOException {
    this(address, identity.sslContext(), separately(capabilities), new CompositeMeterRegistry());
  }

  /** Returns once it is listening. */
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

  /** The stages of each capability, as a module of its own name. */
  public static List<Admission> separately(List<Capability> capabilities) {
    return capabilities.stream()
        .map(it -> CapabilityModule.of(it.name(), it))
        .flatMap(it -> Admission.of(it, it.settings()).stream())
        .toList();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** What only a restart would mend, if anything. */
  public Optional<String> fault() {
    return deadlines.hasRunaway()
        ? Optional.of("a callback has ignored its deadline for a minute")
        : Optional.empty();
  }

  /**
   * Goes on answering, and closes each connection afterwards, so that callers move elsewhere. The
   * result completes once they have had time to.
   */
  public CompletableFuture<?> drain() {
    draining = true;
    return new CompletableFuture<Boolean>()
        .completeOnTimeout(true, DRAIN.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void route(String path, HttpHandler handler) {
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

  /** Lets the calls in flight end first. */
  @Override
  public void close() {
    server.stop(5);
    threads.shutdownNow();
    deadlines.close();
  }
}
