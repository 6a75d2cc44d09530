package dev.chandler.reconciler.history;

import static dev.chandler.reconciler.history.HistoryTest.as;
import static dev.chandler.reconciler.history.HistoryTest.lines;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Json;
import dev.chandler.reconciler.memory.MemoryCluster;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How large histories get, how long they last, and whose they are. */
class HistoryBoundsTest {
  private static final String BUCKET = "Bucket/a";
  private static final String APPROVED = "Edit Applied by ann approved by ann: update";

  private final MemoryCluster cluster = as("ann", MemoryCluster.withAccount());

  private void approveALoss() {
    cluster.provision(BUCKET, "");
    cluster.apply(BUCKET, "versioning: false");
    cluster.settle();
    cluster.approve(BUCKET);
    cluster.settle();
  }

  static void createPreview(MemoryCluster cluster) {
    cluster.apply(
        "Account/default",
        MemoryCluster.ACCOUNT + ", ephemeral: {namespaces: {matchLabels: {preview: 'yes'}}}");
    cluster.namespaces().create("pr", "preview");
  }

  static List<History> historiesIn(MemoryCluster cluster, String namespace) {
    return cluster.historyStore.all().stream()
        .filter(it -> it.key().object().namespace().equals(namespace))
        .toList();
  }

  private void delete(String object) {
    cluster.delete(object);
    cluster.pass(Duration.ofSeconds(1));
  }

  @Test
  void noNumberOfEditsPushesAnApprovalOut() {
    approveALoss();
    for (int i = 0; i < 120; i++) {
      cluster.provision(BUCKET, "versioning: false, tags: {n: '" + i + "'}");
    }

    assertThat(lines(cluster, BUCKET)).hasSize(Bounds.MOST_ENTRIES + 1).first().isEqualTo(APPROVED);
    assertThat(historiesIn(cluster, "shop").getFirst().dropped()).isEqualTo(21);
  }

  @Test
  void aLargeSpecNeitherGrowsTheHistoryNorHidesAnotherChange() {
    approveALoss();
    for (int i = 0; i < 30; i++) {
      var value = ("v" + i).repeat(150);
      var tags =
          IntStream.range(0, i < 29 ? 60 : 500)
              .mapToObj(it -> "t" + it + ": " + value)
              .collect(joining(", "));
      cluster.provision(
          BUCKET, "versioning: false, forceDestroy: %s, tags: {%s}".formatted(i % 2 == 0, tags));
    }

    var history = historiesIn(cluster, "shop").getFirst();
    assertThat(Json.write(history).length()).isLessThan(Bounds.MOST_BYTES * 2);
    assertThat(history.entries()).hasSize(32).last().matches(HistoryEntry::abridged);
    assertThat(history.entries().subList(2, 32))
        .allMatch(it -> it.changes().getFirst().field().equals("spec.forceDestroy"));
  }

  @Test
  void aHistoryOutlivesItsObjectForAWhile() {
    cluster.provision(BUCKET, "");
    cluster.provision("Bucket/live", "");
    cluster.provision("Bucket/forced", "");
    delete(BUCKET);
    cluster.forceDelete("Bucket/forced");
    cluster.sweepHistories();

    cluster.skip(HistoryExpiry.LIFETIME.minusHours(1));
    cluster.sweepHistories();
    assertThat(lines(cluster, BUCKET)).last().isEqualTo("Delete Retained by ann");
    assertThat(lines(cluster, "Bucket/forced")).last().isEqualTo("Delete Unfinished by (unknown)");

    cluster.skip(Duration.ofHours(2));
    cluster.sweepHistories();
    assertThat(historiesIn(cluster, "shop"))
        .extracting(it -> it.key().object().name())
        .containsExactly("live");
  }

  @Test
  void objectsThatComeAndGoPushOutOnlyTheirLike() {
    approveALoss();
    delete(BUCKET);
    cluster.provision("Bucket/applied", "");
    delete("Bucket/applied");
    for (int i = 0; i < 120; i++) {
      cluster.apply("Bucket/junk" + i, "tags: {invalid: x}");
      cluster.settle();
      delete("Bucket/junk" + i);
    }

    cluster.sweepHistories();

    assertThat(historiesIn(cluster, "shop")).hasSize(HistoryExpiry.MOST_IN_A_NAMESPACE + 2);
    assertThat(lines(cluster, BUCKET)).contains(APPROVED);
    assertThat(lines(cluster, "Bucket/applied")).isNotEmpty();
    assertThat(lines(cluster, "Bucket/junk0")).isEmpty();
  }

  @Test
  void aNewNamespaceWithAnOldNameStartsWithNoHistory() {
    cluster.provision(BUCKET, "deletionPolicy: Delete");
    delete(BUCKET);
    cluster.createNamespace("shop");
    as("bob", cluster).provision(BUCKET, "");

    assertThat(lines(cluster, BUCKET)).containsExactly("Create Applied by bob: create");
    assertThat(cluster.histories.inAnyNamespace(cluster.key(BUCKET))).hasSize(2);
  }

  @Test
  void aThrowawayObjectsFormerNameLeavesNoHistoryAlthoughItWentBeforeTheHandover() {
    createPreview(cluster);
    cluster.provision("Bucket/pr/a", "");
    cluster.annotate("Bucket/pr/a", Annotations.MOVE_TO, "b");
    delete("Bucket/pr/a");
    cluster.apply("Bucket/pr/b", "");
    cluster.annotate("Bucket/pr/b", Annotations.MOVED_FROM, "a");
    cluster.pass(Duration.ofMinutes(1));

    delete("Bucket/pr/b");

    assertThat(cluster.world.cloud.resources).isEmpty();
    assertThat(historiesIn(cluster, "pr")).isEmpty();
  }

  @Test
  void aThrowawayObjectLeavesOnlyAuditLinesWhicheverWriteGoesWrong() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          createPreview(as("ann", it));
          it.provision("Bucket/pr/a", "");
          it.provision("Bucket/pr/kept", "deletionPolicy: Retain");
          it.apply("Bucket/pr/refused", "tags: {invalid: x}");
          it.settle();
          it.delete("Bucket/pr/a");
          it.namespaces().delete("pr");
        },
        it -> {
          assertThat(historiesIn(it, "pr"))
              .extracting(history -> history.key().object().name())
              .containsExactly("kept");
          assertThat(it.audit)
              .anyMatch(
                  entry ->
                      entry.object().equals("Bucket pr/a")
                          && entry.event() == HistoryEntry.Event.Delete
                          && entry.result() == HistoryEntry.Result.Applied
                          && entry.askedBy().equals(List.of("ann")));
        });
  }
}
