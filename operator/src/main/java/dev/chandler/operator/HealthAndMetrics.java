package dev.chandler.operator;

import dev.chandler.runtime.serving.HealthServer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Supplier;

/** Serves a replica's health probes and Prometheus metrics. */
final class HealthAndMetrics implements Closeable {
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final HealthServer server;
  private volatile Optional<LeaderLifecycle> lifecycle = Optional.empty();

  /** Starts the server, which at first reports live but not ready. */
  HealthAndMetrics(InetSocketAddress address, String shard) throws IOException {
    new JvmMemoryMetrics().bindTo(meters);
    Gauge.builder(
            "chandler.leader", () -> lifecycle.filter(LeaderLifecycle::leads).isPresent() ? 1 : 0)
        .description("Whether this replica leads its shard")
        .tag("shard", shard)
        .register(meters);
    Supplier<Optional<String>> fault = () -> lifecycle.flatMap(LeaderLifecycle::fault);
    server = new HealthServer(address, meters, fault);
    server.check("/livez", fault);
  }

  PrometheusMeterRegistry meters() {
    return meters;
  }

  void ready(LeaderLifecycle running) {
    lifecycle = Optional.of(running);
    server.ready(true);
  }

  void leaving() {
    server.ready(false);
  }

  @Override
  public void close() {
    server.close();
  }
}
