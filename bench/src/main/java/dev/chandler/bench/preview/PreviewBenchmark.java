package dev.chandler.bench.preview;

import com.google.common.base.Stopwatch;
import com.google.common.base.Verify;
import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.ProviderWaits;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Times a throwaway environment with and without the provider's fixed waits. It then lets many come
 * and go under kills, and checks that they leave nothing behind.
 */
public final class PreviewBenchmark {
  private static final int AT_ONCE = 10;
  private static final int MAX_SAMPLES = 5;
  private static final int GOAL_SECONDS = 10;
  private static final String LINE = "%-16s %8s %14s %8s %14s%n";

  /** The seconds until each object of one environment was Ready. */
  private record Timing(Map<Class<? extends HasMetadata>, Double> seconds) {
    double of(Class<? extends HasMetadata> type) {
      return seconds.getOrDefault(type, Double.NaN);
    }

    double ofAll() {
      return Collections.max(seconds.values());
    }
  }

  private final BenchmarkSandbox benchSandbox;
  private final PrintStream out;
  private final Cloud cloud;
  private final Platform platform;
  private final List<Environment> made = new ArrayList<>();

  /** Makes the shared server, in a sandbox whose provider does not wait. */
  public PreviewBenchmark(BenchmarkSandbox benchSandbox, PrintStream out) throws IOException {
    this.benchSandbox = benchSandbox;
    this.out = out;
    this.cloud = Cloud.of(benchSandbox.sandbox());
    this.platform = Platform.create(benchSandbox.client(), cloud);
  }

  /** Returns whether everything is as it was before. */
  public boolean run(int count) throws IOException, InterruptedException {
    var before = Inventory.take(cloud, platform);
    long calls = benchSandbox.callCount();

    time(Math.min(count, MAX_SAMPLES));
    var during = Inventory.take(cloud, platform);
    for (var heading : Inventory.USED) {
      Verify.verify(during.differsUnder(heading, before), "A leak of %s would not show", heading);
    }
    out.printf(
        "While those %d environments exist, the comparison finds %d differences.%n",
        made.size(), during.differencesFrom(before).size());
    made.forEach(Environment::delete);
    made.forEach(Environment::awaitObjectsGone);

    comeAndGo(count);
    made.forEach(Environment::awaitNamespaceGone);
    requireOnlyListedServices(calls);
    var differences = Inventory.take(cloud, platform).differencesFrom(before);
    out.printf(
        "Afterwards it finds %d, in %d lines of %s.%n",
        differences.size(), before.lines().size(), String.join(", ", before.lines().keySet()));
    differences.forEach(out::println);
    return differences.isEmpty();
  }

  private void time(int samples) throws IOException, InterruptedException {
    var own = sample(samples);
    benchSandbox.up(ProviderWaits.REAL);
    var wall = sample(1).getFirst();
    benchSandbox.up(ProviderWaits.NONE);

    out.printf(LINE, "Ready after", "Own s", "Least to most", "Wall s", "Fixed waits s");
    for (var type : Environment.OBJECTS.keySet()) {
      print(type.getSimpleName(), own, wall, it -> it.of(type));
    }
    print("The environment", own, wall, Timing::ofAll);
    out.printf(
        "Own is the median of %d with the provider's waits off, and its goal is under %d s. Wall is one more with them on.%n",
        samples, GOAL_SECONDS);
  }

  /** Times environments one at a time, after an untimed one that warms a new operator up. */
  private List<Timing> sample(int samples) {
    var timings = new ArrayList<Timing>();
    for (int i = 0; i <= samples; i++) {
      var environment = next();
      timings.add(new Timing(environment.time()));
      environment.fill(cloud, platform);
    }
    return timings.subList(1, timings.size());
  }

  private void print(String name, List<Timing> own, Timing wall, ToDoubleFunction<Timing> figure) {
    var seconds = own.stream().mapToDouble(figure).sorted().toArray();
    double median = Quantiles.median().compute(seconds);
    out.printf(
        LINE,
        name,
        "%.1f".formatted(median),
        "%.1f to %.1f".formatted(seconds[0], seconds[seconds.length - 1]),
        "%.1f".formatted(figure.applyAsDouble(wall)),
        "%.1f".formatted(figure.applyAsDouble(wall) - median));
  }

  private void comeAndGo(int count) throws IOException, InterruptedException {
    var watch = Stopwatch.createStarted();
    var kills = new Kills(benchSandbox);
    for (var round : Lists.partition(Stream.generate(this::next).limit(count).toList(), AT_ONCE)) {
      // Each environment has one of each.
      int calls = 3 * round.size();
      kills.during("Create(Bucket|Queue|Role)", calls, () -> round.forEach(Environment::create));
      for (var environment : round) {
        environment.awaitReady();
        environment.fill(cloud, platform);
      }
      kills.during("Delete(Bucket|Queue|Role)", calls, () -> round.forEach(Environment::delete));
      round.forEach(Environment::awaitObjectsGone);
      System.err.printf("%s has gone, after %s%n", round.getLast().tenant().namespace(), watch);
    }
    out.printf(
        "%d more came and went in %d s, up to %d at once, with %d kills of the operator.%n",
        count, watch.elapsed().toSeconds(), AT_ONCE, kills.count());
  }

  /** The inventory is complete only if the previews wrote to no other service. */
  private void requireOnlyListedServices(long since) throws IOException {
    var others =
        benchSandbox.callsAfter(since).stream()
            .filter(it -> it.path("write").asBoolean())
            .filter(it -> !Cloud.SERVICES.contains(it.path("service").asText()))
            .toList();
    Verify.verify(others.isEmpty(), "The inventory does not cover these writes: %s", others);
  }

  private Environment next() {
    made.add(new Environment(new Tenant(benchSandbox.client(), "pr-" + (made.size() + 1))));
    return made.getLast();
  }
}
