package dev.chandler.bench.provision;

import com.google.common.math.Quantiles;
import dev.chandler.bench.measure.BenchmarkSandbox;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Creates many Buckets in batches, and reports how the cost grows with their number. The first
 * batch is the baseline.
 */
public record Growth(BenchmarkSandbox benchSandbox, PrintStream out) {
  /**
   * How many Buckets exist after each batch, in tenths of the total. The third batch is largest.
   */
  private static final List<Integer> TENTHS = List.of(1, 2, 7, 9, 10);

  private static final int CHANGES = 3;

  public void run(int count) throws IOException, InterruptedException {
    try (var buckets = new Buckets(benchSandbox.client(), "fleet", count)) {
      grow(buckets);
    }
  }

  /** Creates all the Buckets, checks a fifth of them for drift twice, and restarts the operator. */
  void grow(Buckets buckets) throws IOException, InterruptedException {
    var bystander = new OtherTenant(benchSandbox);
    var _ = bystander.report("to warm up");
    out.println(bystander.report("alone"));
    out.println(memory("With no fleet"));
    int made = 0;
    for (int tenths : TENTHS) {
      int from = made;
      int to = Math.ceilDiv(buckets.count() * tenths, 10);
      if (to > from) {
        var batch =
            benchSandbox
                .measureOperator(
                    () -> {
                      buckets.declare(from, to);
                      if (tenths == TENTHS.get(2)) {
                        out.println(bystander.report("behind %d new Buckets".formatted(to - from)));
                      }
                      buckets.awaitCreated(from, to);
                    })
                .times(1.0 / (to - from));
        out.printf(
            "%,d Buckets: %.2f s and %.2f s of CPU for each new one; %.2f s to change one; %d MiB afterwards%n",
            to,
            batch.seconds(),
            batch.cpu(),
            change(buckets, to),
            benchSandbox.part("operator").anonymousKibibytes() / 1024);
      }
      made = to;
    }
    int checked = Math.ceilDiv(buckets.count(), 5);
    for (var round : List.of("first", "second")) {
      var checks = buckets.requestChecks(checked);
      out.println(bystander.report("behind %d %s checks for drift".formatted(checked, round)));
      checks.run();
    }
    out.println(new Restart(benchSandbox).report(buckets));
  }

  /**
   * Reports the operator's memory and live heap. Memory is read first, because measuring the heap
   * forces a garbage collection.
   */
  String memory(String when) throws IOException {
    long mebibytes = benchSandbox.part("operator").anonymousKibibytes() / 1024;
    return "%s: %d MiB, with a live heap of %,d KiB"
        .formatted(when, mebibytes, benchSandbox.liveHeapKibibytes("operator"));
  }

  private double change(Buckets buckets, int existing) throws IOException, InterruptedException {
    var seconds = new ArrayList<Double>();
    for (int i = 0; i < CHANGES; i++) {
      buckets.retag(0, existing + "-" + i);
      seconds.add(benchSandbox.measureOperator(() -> buckets.submit(0)).seconds());
    }
    return Quantiles.median().compute(seconds);
  }
}
