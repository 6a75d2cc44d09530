package dev.chandler.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.Json;
import dev.chandler.packaging.ClassArchive;
import dev.chandler.packaging.OperatorImage;
import dev.chandler.runtime.serving.ServerManifests;
import dev.chandler.sandbox.Sandbox;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A sandbox for one benchmark. By default, its provider sleeps as it does against AWS. */
public record BenchmarkSandbox(Sandbox sandbox, KubernetesClient client) implements AutoCloseable {
  /** The interval is so long that no scheduled drift check runs while the peer is being timed. */
  private static final String DRIFT_INTERVAL = "10000h";

  public static BenchmarkSandbox open() throws IOException, InterruptedException {
    return open(ProviderWaits.REAL);
  }

  public static BenchmarkSandbox open(ProviderWaits waits)
      throws IOException, InterruptedException {
    var sandbox = new Sandbox(Files.createTempDirectory("chandler-bench"), Checkout.tools());
    awaitUp(launcher(sandbox, waits).start());
    var config = Config.fromKubeconfig(Files.readString(sandbox.kubeconfig()));
    return new BenchmarkSandbox(sandbox, new KubernetesClientBuilder().withConfig(config).build());
  }

  /** Launches {@code sandbox up}, which starts any stopped component, and does not wait for it. */
  public static Process launch(Sandbox sandbox) throws IOException {
    return launcher(sandbox, ProviderWaits.REAL).start();
  }

  /** Starts any stopped component. The operator is replaced if its provider's waits differ. */
  public void up(ProviderWaits waits) throws IOException, InterruptedException {
    awaitUp(launcher(sandbox, waits).start());
  }

  /** Replaces the operator with one that logs nothing below this level. */
  public void logOnly(String level) throws IOException, InterruptedException {
    var up = launcher(sandbox, ProviderWaits.REAL);
    up.environment().put(ServerManifests.LOG_LEVEL, level);
    awaitUp(up.start());
  }

  /**
   * Builds a CLI command line with the JVM options of the operator's pod. The sandbox's JVMs
   * inherit their options from the command that starts them, and the CLI's usual options are tuned
   * for a quick start instead.
   */
  public static List<String> asInPod(String... arguments) throws IOException {
    var classes = ClassArchive.ofThisBuild();
    return ImmutableList.<String>builder()
        .add(java())
        .addAll(OperatorImage.JVM_OPTIONS)
        // The class archive matches only the operator's jar. Other JVMs would log a warning.
        .add("-XX:SharedArchiveFile=" + classes.file(), "-Xlog:cds*=off")
        .add("-Dchandler.operatorJar=" + classes.jar())
        .add("-Dchandler.tools=" + Checkout.tools())
        .add("-Dchandler.checkout=" + System.getProperty("chandler.checkout"))
        .add("-jar", Checkout.file(".build/lib/chandler-cli.jar").toString())
        .add(arguments)
        .build();
  }

  private static ProcessBuilder launcher(Sandbox sandbox, ProviderWaits waits) throws IOException {
    var flag = waits == ProviderWaits.REAL ? "--real-waits" : "--no-real-waits";
    var up =
        new ProcessBuilder(
            asInPod("sandbox", "up", flag, "--quiet", "--drift-interval=" + DRIFT_INTERVAL));
    up.environment().put("CHANDLER_SANDBOX", sandbox.folder().toString());
    return up.inheritIO().redirectOutput(ProcessBuilder.Redirect.DISCARD);
  }

  public static void awaitUp(Process launcher) throws IOException, InterruptedException {
    if (launcher.waitFor() != 0) {
      throw new IOException("The sandbox did not start");
    }
  }

  /** Returns when a component was last started. */
  public Instant startOf(String name) throws IOException {
    return Files.getLastModifiedTime(sandbox.folder().resolve(name + ".pid")).toInstant();
  }

  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  public Meter meter() {
    return new Meter(part("gateway", "moto"), part("api-server", "etcd"));
  }

  /** Measures the operator during the work, including its provider and OpenTofu processes. */
  public Sample measureOperator(Meter.Work work) throws IOException, InterruptedException {
    return meter().measure(part("operator"), work);
  }

  /** Returns the processes of the named sandbox components. */
  public Processes part(String... names) {
    return Processes.of(Stream.of(names).map(this::process).toList());
  }

  public ProcessHandle process(String name) {
    try {
      var pid = Files.readString(sandbox.folder().resolve(name + ".pid")).strip();
      return ProcessHandle.of(Long.parseLong(pid))
          .orElseThrow(() -> new IOException(name + " has ended"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a component's live heap. Measuring it forces a full garbage collection in that JVM. */
  public long liveHeapKibibytes(String name) throws IOException {
    var jcmd = Path.of(java()).resolveSibling("jcmd").toString();
    var histogram =
        new ProcessBuilder(jcmd, Long.toString(process(name).pid()), "GC.class_histogram").start();
    try (var lines = histogram.inputReader(UTF_8).lines()) {
      var total = lines.filter(it -> it.startsWith("Total")).findFirst().orElseThrow();
      return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) / 1024;
    }
  }

  /** How many calls the cloud has had. */
  public long callCount() throws IOException {
    try (var lines = Files.lines(sandbox.calls())) {
      return lines.count();
    }
  }

  public List<JsonNode> callsAfter(long count) throws IOException {
    try (var lines = Files.lines(sandbox.calls())) {
      return lines.skip(count).map(Json::read).toList();
    }
  }

  public Path newFolder() throws IOException {
    return Files.createTempDirectory(sandbox.folder(), "bench");
  }

  @Override
  public void close() throws IOException {
    client.close();
    sandbox.down();
    sandbox.purge();
  }
}
