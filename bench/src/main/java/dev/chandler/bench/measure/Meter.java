package dev.chandler.bench.measure;

import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/**
 * Measures a piece of work, and the CPU time that the sandbox's cloud and cluster use meanwhile.
 */
public record Meter(Processes cloud, Processes cluster) {
  private static final long MEMORY_PERIOD_MILLIS = 200;

  /** The work to measure. It must throw if its result is wrong, so that no figure is reported. */
  @FunctionalInterface
  public interface Work {
    void run() throws IOException, InterruptedException;
  }

  public Sample measure(Processes side, Work work) throws IOException, InterruptedException {
    var peak = new LongAccumulator(Math::max, side.anonymousKibibytes());
    try (var sampler = Executors.newSingleThreadScheduledExecutor()) {
      double cpu = side.cpuSeconds();
      double cloudCpu = cloud.cpuSeconds();
      double clusterCpu = cluster.cpuSeconds();
      var _ =
          sampler.scheduleWithFixedDelay(
              () -> peak.accumulate(side.anonymousKibibytes()),
              MEMORY_PERIOD_MILLIS / 2,
              MEMORY_PERIOD_MILLIS,
              TimeUnit.MILLISECONDS);
      long start = System.nanoTime();
      work.run();
      double seconds = (System.nanoTime() - start) / 1e9;
      return new Sample(
          seconds,
          side.cpuSeconds() - cpu,
          cloud.cpuSeconds() - cloudCpu,
          cluster.cpuSeconds() - clusterCpu,
          peak.get() / 1024);
    }
  }
}
