package dev.chandler.bench.provision;

import com.google.common.base.Verify;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.operator.wiring.WiringProbe;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Kills the operator, and times its recovery. */
record Restart(BenchmarkSandbox benchSandbox) {
  private static final Duration OFTEN = Duration.ofMillis(100);

  /**
   * Restarts the operator, and reports the timings. The Secrets are deleted while it is down, so
   * that their return proves that every object has been reconciled.
   */
  String report(Buckets buckets) throws IOException, InterruptedException {
    var old = benchSandbox.process("operator");
    old.destroyForcibly();
    await(OFTEN, () -> old.info().command().isEmpty());
    buckets.deleteSecrets();
    long calls = benchSandbox.callCount();

    var launcher = BenchmarkSandbox.launch(benchSandbox.sandbox());
    await(OFTEN, () -> benchSandbox.process("operator").pid() != old.pid());
    double admitting = secondsToAdmit(launcher);
    BenchmarkSandbox.awaitUp(launcher);
    await(Duration.ofSeconds(2), () -> buckets.haveSecrets(0, buckets.count()));
    double publishing = secondsSinceStart();

    var since = benchSandbox.callsAfter(calls);
    long writes = since.stream().filter(it -> it.path("write").asBoolean()).count();
    Verify.verify(writes == 0, "A restart wrote to the cloud");
    return "Restart: admission after %.1f s, every Secret back after %.0f s, with %d cloud calls and %d writes"
        .formatted(admitting, publishing, since.size(), writes);
  }

  /**
   * Returns the seconds from the operator's start until its webhook works. The launcher is paused
   * meanwhile, because it is a polling JVM that a real cluster would not have.
   */
  private double secondsToAdmit(Process launcher) throws IOException, InterruptedException {
    // Turn off the client's retries, whose backoff would overshoot the moment being timed.
    var once =
        new ConfigBuilder(benchSandbox.client().getConfiguration())
            .withRequestRetryBackoffLimit(0)
            .build();
    signal(launcher, "STOP");
    try (var prober = new KubernetesClientBuilder().withConfig(once).build()) {
      await(OFTEN, () -> WiringProbe.fault(prober).isEmpty());
      return secondsSinceStart();
    } finally {
      signal(launcher, "CONT");
    }
  }

  private double secondsSinceStart() throws IOException {
    return Duration.between(benchSandbox.startOf("operator"), Instant.now()).toMillis() / 1e3;
  }

  private static void signal(Process process, String name)
      throws IOException, InterruptedException {
    var kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    Verify.verify(kill.waitFor() == 0, "Could not send %s", name);
  }

  private static void await(Duration interval, Callable<Boolean> condition) {
    Awaitility.await()
        .pollInterval(interval)
        .atMost(Duration.ofMinutes(10))
        .ignoreExceptions()
        .until(condition);
  }
}
