package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.chandler.manifests.quota.Usage;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.quota.Tallies;
import dev.chandler.reconciler.quota.Tally;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a quota costs in reads and writes, as the objects of one namespace grow in number. */
class QuotaCostTest {
  private static final int MANY = Boolean.getBoolean("chandler.thorough") ? 2000 : 200;

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private int tallyWrites;

  private record Cost(int ledgerReads, int tallyReads, int tallyWrites) {}

  @BeforeEach
  void countWrites() {
    cluster.tallyStore.beforeWrite = () -> tallyWrites++;
  }

  private void capBucketsAt(int most) {
    cluster.apply(
        "Account/default",
        MemoryCluster.ACCOUNT + ", quotas: [{namespaces: {}, max: {Bucket: " + most + "}}]");
    cluster.reconcile(cluster.key("Account/default"));
  }

  private static List<String> buckets(int count) {
    return IntStream.range(0, count).mapToObj(it -> "Bucket/b" + it).toList();
  }

  private Cost create(String object) {
    cluster.apply(object, "");
    return reconcile(List.of(object));
  }

  private Cost reconcile(List<String> objects) {
    var before = new Cost(cluster.ledgerStore.reads, cluster.tallyStore.reads, tallyWrites);
    objects.forEach(it -> cluster.reconcile(cluster.key(it)));
    return new Cost(
        cluster.ledgerStore.reads - before.ledgerReads(),
        cluster.tallyStore.reads - before.tallyReads(),
        tallyWrites - before.tallyWrites());
  }

  @Test
  @Tag("integration")
  void anObjectAmongManyCostsWhatOneAmongTwoDoes() {
    var all = buckets(MANY);
    capBucketsAt(all.size());

    var creates = all.stream().map(this::create).toList();
    assertThat(all).allMatch(it -> cluster.summary(it).startsWith("Proven"));
    assertThat(creates.subList(1, creates.size())).containsOnly(creates.get(1));
    assertThat(creates.get(1).tallyWrites()).isEqualTo(1);
    assertThat(Iterables.getOnlyElement(cluster.tallyStore.records.values()).text().length())
        .as("the tally's size before it is compressed")
        .isLessThan(100 * all.size());

    cluster.skip(MemoryCluster.DRIFT_INTERVAL);
    var checks = reconcile(all);
    cluster.skip(NamespaceQuota.RECOUNT);
    var withRecount = reconcile(all);
    assertThat(checks).isEqualTo(new Cost(checks.ledgerReads(), 1, 0));
    assertThat(withRecount).isEqualTo(new Cost(checks.ledgerReads() + all.size(), 2, 1));

    assertThat(create("Bucket/more").ledgerReads())
        .isLessThanOrEqualTo(creates.get(1).ledgerReads());
    assertThat(cluster.summary("Bucket/more")).contains("from %d to %d".formatted(MANY, MANY + 1));
  }

  @Test
  void refusalsUnderAnEmptyTallyShareOneRecount() {
    capBucketsAt(0);

    var creates = buckets(50).stream().map(this::create).toList();

    assertThat(cluster.summary("Bucket/b49")).startsWith("OverQuota");
    assertThat(creates.subList(1, creates.size())).containsOnly(creates.get(1));
  }

  @Test
  void aRecountThatKeepsFailingReadsOnlyTheLedgerThatStopsIt() {
    var all = buckets(50);
    capBucketsAt(all.size());
    all.forEach(this::create);
    var others = List.of("Bucket/b1", "Bucket/b2");
    cluster.skip(MemoryCluster.DRIFT_INTERVAL);
    int usual = reconcile(others).ledgerReads();
    cluster.ledgerStore.breakReads(cluster.ledgerOf("Bucket/b9"));
    cluster.skip(NamespaceQuota.RECOUNT);
    reconcile(List.of("Bucket/b0"));

    assertThat(reconcile(others).ledgerReads()).isEqualTo(usual + others.size());

    cluster.ledgerStore.breakReads(_ -> false);
    assertThat(reconcile(others).tallyWrites()).isEqualTo(1);
  }

  @Test
  void fiveHundredReservationsAtOnceRepeatNoWrite() {
    var tallies = new Tallies(cluster.tallyStore, cluster.world::now);
    var id = new Tally.Id("default", "shop", "Bucket");
    var one = new Usage(Map.of("Bucket", 1.0), Map.of());

    buckets(500).stream()
        .map(name -> Thread.startVirtualThread(() -> tallies.update(id, it -> it.with(name, one))))
        .toList()
        .forEach(it -> Uninterruptibles.joinUninterruptibly(it, Duration.ofSeconds(30)));

    assertThat(tallies.read(id).totals().sum("Bucket")).isEqualTo(500);
    assertThat(tallyWrites).isEqualTo(500);
  }
}
