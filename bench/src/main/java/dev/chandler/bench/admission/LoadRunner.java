package dev.chandler.bench.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import com.google.common.math.Quantiles;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.Processes;
import dev.chandler.bench.measure.Row;
import dev.chandler.bench.measure.Sample;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.Json;
import dev.chandler.runtime.serving.ServerManifests;
import dev.chandler.runtime.tls.CertificateAuthority;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.deploy.ModuleArchive;
import dev.chandler.sdk.deploy.ModuleDeployment;
import dev.chandler.sdk.deploy.ModuleManifests;
import dev.chandler.sdk.run.ModuleMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Starts webhook servers as their pods would, logging only warnings, and puts each under load in
 * turn over TLS.
 */
final class LoadRunner implements AutoCloseable {
  static final String MUTATE = "/mutate/bench";
  static final String VALIDATE = "/validate/bench";

  private static final int REQUESTS = 10_000;
  private static final Duration WARM_UP = Duration.ofSeconds(25);
  private static final Duration ROUND = Duration.ofSeconds(5);

  private final BenchmarkSandbox benchSandbox;
  private final Path peers = Path.of(System.getProperty("chandler.peers"));
  private final Path folder;
  private final Path script;
  private final List<Process> started = new ArrayList<>();
  private final Set<ServerUnderTest> warm = new HashSet<>();

  /** A server, and the paths to which the AdmissionReview is posted in rotation. */
  record Entrant(ServerUnderTest contender, List<String> paths) {}

  LoadRunner(BenchmarkSandbox benchSandbox) throws IOException {
    this.benchSandbox = benchSandbox;
    this.folder = benchSandbox.newFolder();
    this.script = copy("load.lua");
    benchSandbox.client().resourceList(Files.readString(copy("pepr.yaml"))).create();
    benchSandbox
        .client()
        .resource(new ModuleManifests(new TreePolicy()).namespace(List.of()))
        .create();
  }

  /** Returns the AdmissionReview of a new pod with two containers. */
  JsonNode review() throws IOException {
    return Json.read(Files.readString(copy("pod-review.json")));
  }

  /** Starts Pepr with this script's capability, at {@link #MUTATE} and {@link #VALIDATE}. */
  ServerUnderTest pepr(String script) throws IOException {
    var host = nextHost();
    var identity =
        CertificateAuthority.create("bench", InstantSource.system().instant(), Duration.ofDays(1))
            .issueServer(host);
    return start(
        "Pepr",
        host,
        List.of(
            peers.resolve("bin/node").toString(),
            copy("pepr.js").toString(),
            copy(script).toString()),
        Map.of(
            "NODE_PATH", peers.resolve("pepr/node_modules").toString(),
            "NODE_ENV", "production",
            "LOG_LEVEL", "warn",
            "KUBECONFIG", benchSandbox.sandbox().kubeconfig().toString(),
            "SSL_CERT_PATH",
                Files.writeString(folder.resolve("tls.crt"), identity.certificate()).toString(),
            "SSL_KEY_PATH", Files.writeString(folder.resolve("tls.key"), identity.key()).toString(),
            "PEPR_API_PATH", "bench",
            "HOST", host,
            "PORT", Integer.toString(ServerManifests.WEBHOOK_PORT)),
        folder.resolve("pepr.log"));
  }

  ServerUnderTest module(Class<? extends CapabilityModule> module) throws IOException {
    var host = nextHost();
    var home = folder.resolve(module.getSimpleName());
    var services = Files.createDirectories(home.resolve("classes/META-INF/services"));
    Files.writeString(services.resolve(CapabilityModule.class.getName()), module.getName());
    var code =
        ModuleArchive.pack(
            home.resolve("classes"), List.of(Checkout.file(".build/lib/chandler-bench.jar")));
    var command = new ArrayList<>(List.of(BenchmarkSandbox.java()));
    command.addAll(ModuleMain.JVM_OPTIONS);
    // MaxRAM stands in for the pod's memory limit, which the JVM would read from its cgroup.
    command.addAll(List.of("-XX:MaxRAM=512m", "-Djava.io.tmpdir=" + home));
    command.addAll(
        List.of("-cp", Checkout.file(".build/sdk/*").toString(), ModuleMain.class.getName()));
    return start(
        "Chandler",
        host,
        command,
        Map.of(
            "KUBECONFIG",
            benchSandbox.sandbox().kubeconfig().toString(),
            ServerManifests.LOG_LEVEL,
            "warn",
            ServerManifests.POD_IP,
            host,
            ServerManifests.POD_NAME,
            "bench",
            ModuleDeployment.CODE,
            Files.write(home.resolve(ModuleArchive.FILE), code.bytes()).toString(),
            ModuleDeployment.CODE_SHA256,
            code.sha256()),
        home.resolve("log"));
  }

  Row compare(String name, String work, JsonNode review, int pairs, Entrant ours, Entrant peer)
      throws IOException, InterruptedException {
    var file = Files.writeString(folder.resolve("review.json"), review.toString());
    for (var each : List.of(ours, peer)) {
      if (warm.add(each.contender())) {
        var _ = load(each, file, WARM_UP);
      }
    }
    var ourRuns = new ArrayList<ServerUnderTest.Run>();
    var peerRuns = new ArrayList<ServerUnderTest.Run>();
    var row =
        Row.of(
            name,
            work,
            pairs,
            _ -> sample(ours, file, ourRuns),
            peer.contender().name(),
            _ -> sample(peer, file, peerRuns));
    var described =
        "%s, for %,d requests; p99 %.1f ms against %.1f ms"
            .formatted(work, REQUESTS, p99Millis(ourRuns), p99Millis(peerRuns));
    return new Row(name, described, row.ours(), row.peer());
  }

  private Sample sample(Entrant entrant, Path review, List<ServerUnderTest.Run> runs)
      throws IOException, InterruptedException {
    var round =
        benchSandbox
            .meter()
            .measure(entrant.contender().processes(), () -> runs.add(load(entrant, review, ROUND)));
    return round.times((double) REQUESTS / runs.getLast().requests());
  }

  private ServerUnderTest.Run load(Entrant entrant, Path review, Duration time) throws IOException {
    return entrant
        .contender()
        .load(peers.resolve("bin/wrk"), script, review, time, entrant.paths());
  }

  private static double p99Millis(List<ServerUnderTest.Run> runs) {
    return Quantiles.median().compute(runs.stream().map(ServerUnderTest.Run::p99Micros).toList())
        / 1000;
  }

  private String nextHost() {
    return "127.200.0." + (started.size() + 1);
  }

  private ServerUnderTest start(
      String name, String host, List<String> command, Map<String, String> environment, Path log)
      throws IOException {
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    started.add(builder.start());
    return new ServerUnderTest(
        name,
        "https://" + host + ":" + ServerManifests.WEBHOOK_PORT,
        Processes.of(List.of(started.getLast().toHandle())));
  }

  private Path copy(String resource) throws IOException {
    return Files.write(
        folder.resolve(resource),
        Resources.toByteArray(Resources.getResource("admission/" + resource)));
  }

  @Override
  public void close() {
    started.forEach(it -> it.destroyForcibly().onExit().join());
  }
}
