package dev.chandler.bench.provision;

import com.google.common.base.Verify;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.Meter;
import dev.chandler.bench.measure.Processes;
import dev.chandler.bench.measure.Row;
import dev.chandler.bench.measure.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * Times work on many existing Buckets. The peer is stock OpenTofu with the same buckets in one
 * state. Both sides refresh the resources that they plan. Each side changes a different bucket, and
 * both get both changes, so that neither undoes the other's.
 */
public final class FleetBenchmark implements AutoCloseable {
  private static final String PEER = "tofu, one state";

  private final BenchmarkSandbox benchSandbox;
  private final int count;
  private final Buckets buckets;
  private final Growth growth;
  private final StockTofu stock;

  public FleetBenchmark(BenchmarkSandbox benchSandbox, int count)
      throws IOException, InterruptedException {
    this.benchSandbox = benchSandbox;
    this.count = count;
    buckets = new Buckets(benchSandbox.client(), "fleet", count);
    growth = new Growth(benchSandbox, System.err);
    growth.grow(buckets);
    stock = StockTofu.in(benchSandbox);
    configureStock();
    stock.restore(OneState.state(buckets.states()));
    stock.init();
  }

  /**
   * Times drift checks of all Buckets. The first sweep is reported separately, because the operator
   * has just restarted and has no earlier plans to reuse.
   */
  public List<Row> sweep(int pairs) throws IOException, InterruptedException {
    var rows =
        List.of(
            sweep("sweep-first", "for the first time since a restart", 1),
            sweep("sweep", "again", pairs));
    System.err.println(growth.memory("After the sweeps"));
    return rows;
  }

  private Row sweep(String name, String when, int pairs) throws IOException, InterruptedException {
    return Row.of(
        name,
        "check %,d Buckets for drift %s".formatted(count, when),
        pairs,
        _ -> readingEveryBucket(() -> benchSandbox.measureOperator(buckets::check)),
        PEER,
        _ -> readingEveryBucket(() -> theirs(stock::planNoChange)));
  }

  /**
   * Times a change to one Bucket. An untimed change comes first, to start the operator's provider.
   */
  public Row change(int pairs) throws IOException, InterruptedException {
    buckets.retag(0, "warm-up");
    buckets.submit(0);
    return Row.of(
        "change",
        "change a tag on one of %,d Buckets".formatted(count),
        pairs,
        round -> {
          buckets.retag(0, "r" + round);
          return benchSandbox.measureOperator(() -> buckets.submit(0));
        },
        PEER,
        round -> {
          buckets.retag(1, "r" + round);
          configureStock();
          var sample = theirs(() -> stock.planAndApply(0, 1));
          buckets.submit(1);
          return sample;
        });
  }

  private interface Sweep {
    Sample take() throws IOException, InterruptedException;
  }

  /**
   * Measures a sweep. Throws if the sweep wrote to the cloud, or failed to read any bucket's
   * versioning, which is the slowest setting to read.
   */
  private Sample readingEveryBucket(Sweep sweep) throws IOException, InterruptedException {
    long before = benchSandbox.callCount();
    var sample = sweep.take();
    var calls = benchSandbox.callsAfter(before);
    Verify.verify(
        calls.stream().noneMatch(it -> it.path("write").asBoolean()), "A sweep wrote to the cloud");
    long read =
        calls.stream()
            .filter(it -> it.path("action").asText().equals("GetBucketVersioning"))
            .map(it -> it.path("resource"))
            .distinct()
            .count();
    Verify.verify(read == count, "A sweep read %s buckets of %s", read, count);
    return sample;
  }

  private void configureStock() throws IOException {
    Files.writeString(
        stock.folder().resolve("main.tf.json"),
        OneState.configuration(buckets.stacks(benchSandbox)));
  }

  private Sample theirs(Meter.Work work) throws IOException, InterruptedException {
    return benchSandbox.meter().measure(Processes.startedFromNowOn(), work);
  }

  @Override
  public void close() {
    buckets.close();
  }
}
