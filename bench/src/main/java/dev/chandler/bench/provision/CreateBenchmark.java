package dev.chandler.bench.provision;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.Processes;
import dev.chandler.bench.measure.Row;
import dev.chandler.bench.measure.Sample;
import dev.chandler.tofu.Rendering;
import java.io.IOException;
import java.util.ArrayList;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * Times new Buckets from submission until they are Ready with their Secrets. The peer is a stock
 * OpenTofu init, plan and apply of each Bucket's rendered files. Untimed trials first find the best
 * concurrency for stock OpenTofu.
 */
public record CreateBenchmark(BenchmarkSandbox benchSandbox, int count, int pairs) {
  public Row run() throws IOException, InterruptedException {
    var _ = ours("warm-up");
    int atOnce = bestConcurrency();
    return Row.of(
        "create",
        "make %,d Buckets".formatted(count),
        pairs,
        round -> ours("ours-" + round),
        "tofu, %d at once".formatted(atOnce),
        round -> stock("stock-" + round, count, atOnce));
  }

  private Sample ours(String namespace) throws IOException, InterruptedException {
    try (var buckets = new Buckets(benchSandbox.client(), namespace, count)) {
      return benchSandbox.measureOperator(buckets::create);
    }
  }

  private int bestConcurrency() throws IOException, InterruptedException {
    int cores = Runtime.getRuntime().availableProcessors();
    var byTimeForEach = new TreeMap<Double, Integer>();
    // Each OpenTofu run takes over 500 MiB, so at most 16 run at once.
    for (int atOnce :
        IntStream.of(cores, 2 * cores, 4 * cores)
            .map(it -> Math.min(it, Math.min(count, 16)))
            .distinct()
            .toArray()) {
      byTimeForEach.put(stock("trial-" + atOnce, atOnce, atOnce).seconds() / atOnce, atOnce);
    }
    return requireNonNull(byTimeForEach.firstEntry()).getValue();
  }

  private Sample stock(String namespace, int number, int atOnce)
      throws IOException, InterruptedException {
    var runs = new ArrayList<Callable<Boolean>>();
    try (var buckets = new Buckets(benchSandbox.client(), namespace, number)) {
      for (var stack : buckets.stacks(benchSandbox)) {
        var tofu = StockTofu.in(benchSandbox);
        Rendering.write(stack, tofu.folder());
        runs.add(
            () -> {
              tofu.init();
              tofu.planAndApply(stack.resources().size(), 0);
              return true;
            });
      }
    }
    try (var threads = Executors.newFixedThreadPool(atOnce)) {
      return benchSandbox
          .meter()
          .measure(
              Processes.startedFromNowOn(),
              () -> threads.invokeAll(runs).forEach(Futures::getUnchecked));
    }
  }
}
