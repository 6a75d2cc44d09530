package dev.chandler.reconciler.history;

import static dev.chandler.api.CleanupRequest.Operation.Forget;
import static dev.chandler.reconciler.history.HistoryTest.as;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.HistoryEntry;
import dev.chandler.reconciler.memory.MemoryCluster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a history says when its store has failed, or the operator has not seen an object go. */
class HistoryGapsTest {
  private static final String BUCKET = "Bucket/a";
  private static final String CREATED = "Create Applied by ann: create";

  private final MemoryCluster cluster = as("ann", MemoryCluster.withAccount());

  private List<String> lines(String object) {
    return HistoryTest.lines(cluster, object);
  }

  private void deleteWhileWritesFail(String object) {
    as("bob", cluster).delete(object);
    cluster.historyStore.refusesWrites = true;
    cluster.pass(Duration.ofMinutes(1));
    assertThat(cluster.find(object)).isEmpty();
    cluster.historyStore.refusesWrites = false;
  }

  @Test
  void aDeletionIsStoredAfterItsObjectHasGone() {
    cluster.provision(BUCKET, "deletionPolicy: Delete");
    deleteWhileWritesFail(BUCKET);
    cluster.pass(Duration.ofMinutes(1));

    assertThat(lines(BUCKET)).containsExactly(CREATED, "Delete Applied by bob: delete");
  }

  @Test
  void soIsTheErasureOfAThrowawayObjectsHistory() {
    HistoryBoundsTest.createPreview(cluster);
    cluster.provision("Bucket/pr/a", "");
    deleteWhileWritesFail("Bucket/pr/a");
    cluster.pass(Duration.ofMinutes(1));

    assertThat(HistoryBoundsTest.historiesIn(cluster, "pr")).isEmpty();
  }

  @Test
  void anEndThatARestartHasLostIsNotGuessed() {
    cluster.provision(BUCKET, "deletionPolicy: Delete");
    deleteWhileWritesFail(BUCKET);
    cluster.restart();
    cluster.sweepHistories();

    assertThat(lines(BUCKET)).containsExactly(CREATED, "Delete Unfinished by bob");
    assertThat(cluster.history(BUCKET).getLast().message()).endsWith("its end was not recorded");
  }

  @Test
  void anObjectThatIsCreatedAgainBeforeTheSweepStillHasItsDeletion() {
    cluster.provision(BUCKET, "");
    as("bob", cluster).delete(BUCKET);
    cluster.forceDelete(BUCKET);
    as("cat", cluster).provision(BUCKET, "");

    assertThat(lines(BUCKET))
        .containsExactly(CREATED, "Delete Unfinished by bob", "Create Applied by cat");
  }

  @Test
  void historiesThatAreRestoredToAnotherClusterGetNoDeletion() {
    cluster.provision(BUCKET, "");
    cluster.apply("Preset/bucket.late", "defaults: {}");
    cluster.settle();
    var backup = cluster.historyStore.all();
    cluster.forceDelete("Preset/bucket.late");
    var restored = cluster.copy(true);
    backup.forEach(it -> restored.historyStore.write(it, null));

    restored.settle();
    restored.sweepHistories();

    assertThat(restored.audit)
        .isNotEmpty()
        .noneMatch(it -> it.event() == HistoryEntry.Event.Delete);
    restored.skip(HistoryExpiry.LIFETIME.plusHours(1));
    restored.sweepHistories();
    assertThat(restored.histories.inAnyNamespace(restored.key(BUCKET))).hasSize(1);
  }

  @Test
  void aHistoryThatCannotBeReadStillHasAuditLinesAndCatchesUp() {
    cluster.provision(BUCKET, "deletionPolicy: Delete");
    var known = cluster.history(BUCKET).getFirst().id();
    cluster.audit.clear();
    cluster.historyStore.refusesReads = _ -> true;

    as("bob", cluster).apply(BUCKET, "deletionPolicy: Delete, versioning: false");
    cluster.settle();
    as("cat", cluster).approve(BUCKET);
    cluster.settle();
    cluster.delete(BUCKET);
    cluster.pass(Duration.ofMinutes(1));

    assertThat(cluster.audit)
        .noneMatch(it -> it.id().equals(known))
        .extracting(HistoryTest::line)
        .contains(
            "Found Applied by ann+bob approved by cat: update",
            "Delete Applied by (unknown): delete");
    cluster.historyStore.refusesReads = _ -> false;
    cluster.pass(Duration.ofMinutes(1));
    assertThat(lines(BUCKET))
        .containsExactly(
            CREATED,
            "Edit Applied by bob approved by cat: update",
            "Delete Applied by (unknown): delete");
    assertThat(cluster.history(BUCKET).getLast().time()).isEqualTo("2030-01-01T00:00:00Z");
  }

  @Test
  void anotherObjectsUnreadableHistoryCountsAsEmpty() {
    cluster.provision(BUCKET, "");
    cluster.historyStore.refusesReads = it -> !it.object().name().equals("b");
    HistoryTest.rename(cluster);
    cluster.apply("Account/default", MemoryCluster.ACCOUNT + ", tags: {a: x}");
    cluster.pass(Duration.ofMinutes(1));

    assertThat(lines("Bucket/b"))
        .containsExactly(
            "Move Applied by ann through Bucket shop/a[ann]: update",
            "Follow Applied through Account default[]: update");
  }

  @Test
  void aRequestThatMayNotNameAnotherNamespaceReadsNoHistoryThere() {
    cluster.settle();
    int reads = cluster.historyStore.reads;

    assertThat(cluster.cleanUp(Forget, BUCKET, "inNamespace: billing").message())
        .contains("spec.inNamespace");
    assertThat(cluster.historyStore.reads).isEqualTo(reads);
  }
}
