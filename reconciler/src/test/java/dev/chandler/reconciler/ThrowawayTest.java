package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.memory.Faults;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.MemoryNamespaces;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThrowawayTest {
  private static final String EPHEMERAL =
      MemoryCluster.ACCOUNT + ", ephemeral: {namespaces: {matchLabels: {preview: 'yes'}}%s}";
  private static final String BUCKET = "Bucket/pr/a";

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final MemoryNamespaces namespaces = cluster.namespaces();
  private final ScriptedCloud cloud = cluster.world.cloud;

  private static void preview(MemoryCluster cluster, String ttl) {
    cluster.apply("Account/default", EPHEMERAL.formatted(ttl.isEmpty() ? "" : ", ttl: " + ttl));
    cluster.namespaces().create("pr", "preview");
  }

  private static List<Address> ledgersIn(MemoryCluster cluster) {
    return cluster.ledgers.list().stream()
        .map(ClusterLedgerStore.Listed::address)
        .filter(it -> it.namespace().equals("pr"))
        .toList();
  }

  private void deleteNamespace() {
    namespaces.delete("pr");
    cluster.settle();
    namespaces.finishDeletions();
    assertThat(namespaces.exists("pr")).as("the namespace is still there").isFalse();
  }

  private boolean isThrowaway(String object) {
    return cluster.status(object).throwaway() != null;
  }

  private PlanRequest.Result plan(String name, String spec) {
    return cluster
        .preview("pr", List.of(new PlanRequest.Proposal("Bucket", name, spec)))
        .getFirst();
  }

  @Test
  void planAndStatusSayThrowawayAndDeletingTheNamespaceLeavesNothing() {
    preview(cluster, "");
    cluster.settle();
    assertThat(plan("a", "{}").note()).startsWith("It is throwaway");
    assertThat(ledgersIn(cluster)).isEmpty();

    cluster.provision(BUCKET, "");
    cluster.provision("Database/pr/db", "deletionProtection: true");
    cluster.provision("LogicalDatabase/pr/app", "server: db");

    assertThat(cluster.summary(BUCKET)).contains("It is throwaway");
    assertThat(plan("a", null).note()).contains("it is throwaway");
    assertThat(plan("a", null).actions()).singleElement().matches(it -> it.losesData());
    deleteNamespace();
    assertThat(cloud.resources).isEmpty();
    assertThat(ledgersIn(cluster)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", state: {bucket: state}"})
  void nothingIsLeftWhereverACreationOrADeletionIsInterrupted(String state) {
    Consumer<MemoryCluster> start =
        it -> {
          it.apply("Account/default", EPHEMERAL.formatted("") + state);
          it.settle();
          it.namespaces().create("pr", "preview");
          it.apply("Database/pr/a", "");
        };
    Consumer<MemoryCluster> check =
        it -> {
          assertThat(it.find("Database/pr/a")).isEmpty();
          assertThat(it.world.cloud.resources).isEmpty();
          assertThat(ledgersIn(it)).isEmpty();
          assertThat(it.events).noneMatch(event -> event.contains("Retained"));
        };
    MemoryCluster.withAFaultAtEachWrite(
        start.andThen(MemoryCluster::settle).andThen(it -> it.namespaces().delete("pr")), check);
    for (int writes = 1; writes < 20; writes++) {
      var cut = MemoryCluster.withAccount();
      start.accept(cut);
      cut.world.faults.after(writes, Faults.Effect.KILL);
      cut.reconcile(cut.key("Database/pr/a"));
      cut.world.faults.clear();
      cut.namespaces().delete("pr");
      cut.pass(Duration.ofMinutes(1));
      check.accept(cut);
    }
  }

  @Test
  void aRemovalOpensItsLedgerOnce() {
    cluster.apply("Account/default", EPHEMERAL.formatted("") + ", state: {bucket: state}");
    namespaces.create("pr", "preview");
    cluster.provision(BUCKET, "");
    cluster.delete(BUCKET);
    cluster.world.remoteStore.reads.clear();

    cluster.reconcile(cluster.key(BUCKET));

    assertThat(cloud.resources).isEmpty();
    assertThat(cluster.world.remoteStore.reads).filteredOn(cluster.ledgerOf(BUCKET)).hasSize(1);
  }

  @Test
  void aUsedApprovalAndARenameLeaveNoRecordEither() {
    preview(cluster, "");
    cluster.provision(BUCKET, "versioning: true");
    cluster.apply(BUCKET, "versioning: false");
    cluster.settle();
    cluster.approve(BUCKET);
    move(BUCKET, "Bucket/pr/b", "versioning: false");
    assertThat(isThrowaway("Bucket/pr/b")).isTrue();

    deleteNamespace();

    assertThat(cloud.resources).isEmpty();
    assertThat(ledgersIn(cluster)).isEmpty();
  }

  private void move(String from, String to, String spec) {
    cluster.annotate(from, Annotations.MOVE_TO, to.replace("Bucket/", ""));
    cluster.apply(to, spec);
    cluster.annotate(to, Annotations.MOVED_FROM, from.replace("Bucket/", ""));
    cluster.pass(Duration.ofMinutes(1));
    assertThat(cluster.summary(to)).startsWith("Proven");
    cluster.delete(from);
    cluster.settle();
  }

  @Test
  void aMoveToAnotherNamespaceClearsTheMarkEvenIfThatIsEphemeralToo() {
    preview(cluster, "");
    namespaces.create("other", "preview");
    cluster.provision(BUCKET, "");

    move(BUCKET, "Bucket/other/a", "");
    namespaces.delete("other");
    deleteNamespace();

    assertThat(cloud.resources).hasSize(1);
  }

  @Test
  void anExplicitRetainWinsEvenAfterItHasBeenRemovedAgain() {
    preview(cluster, "");
    cluster.provision("Bucket/pr/first", "deletionPolicy: Retain");
    cluster.provision(BUCKET, "");
    // The mark goes although nothing of this spec can be applied.
    cluster.apply(BUCKET, "deletionPolicy: Retain, tags: {invalid: x}");
    cluster.settle();
    cluster.provision(BUCKET, "");
    cluster.provision("Bucket/pr/late", "");
    cluster.apply("Bucket/pr/late", "deletionPolicy: Retain");

    assertThat(cluster.summary("Bucket/pr/first"))
        .endsWith("not throwaway, since its deletionPolicy is Retain");
    deleteNamespace();
    assertThat(cloud.resources).hasSize(3);
  }

  @Test
  void aLaterLabelMakesNothingThrowaway() {
    cluster.apply("Account/default", EPHEMERAL.formatted(", ttl: 1h"));
    namespaces.create("pr");
    cluster.provision(BUCKET, "");

    namespaces.label("pr", "preview", true);
    namespaces.observe();
    cluster.provision("Bucket/pr/b", "");
    cluster.pass(Duration.ofHours(3));

    assertThat(cluster.summary("Bucket/pr/b")).contains("the label preview from the start");
    deleteNamespace();
    assertThat(cloud.resources).hasSize(2);
  }

  @Test
  void aLaterSelectorMakesNothingThrowaway() {
    namespaces.create("pr", "preview");
    cluster.pass(Duration.ofMinutes(2));

    cluster.apply("Account/default", EPHEMERAL.formatted(""));
    namespaces.observe();
    cluster.provision(BUCKET, "");

    assertThat(cluster.summary(BUCKET)).contains("older than the last edit of Account default");
    assertThat(isThrowaway(BUCKET)).isFalse();
  }

  @Test
  void otherEditsOfTheNamespaceAndTheAccountChangeNothingButAGapInTheLabelDoes() {
    preview(cluster, "");
    namespaces.observe();
    cluster.pass(Duration.ofMinutes(5));
    namespaces.reapply("pr");
    cluster.apply("Account/default", EPHEMERAL.formatted(", ttl: 9d"));
    namespaces.observe();
    cluster.provision(BUCKET, "");

    namespaces.label("pr", "preview", false);
    namespaces.label("pr", "preview", true);
    cluster.provision("Bucket/pr/b", "");

    assertThat(isThrowaway(BUCKET)).isTrue();
    assertThat(isThrowaway("Bucket/pr/b")).isFalse();
  }

  @Test
  void anAdoptionAfterAFailedCreationIsNotThrowaway() {
    preview(cluster, "");
    cloud.create("real", Map.of());
    cluster.apply(BUCKET, "name: real");
    cluster.settle();
    assertThat(cluster.summary(BUCKET)).startsWith("NameTaken");

    cluster.apply(BUCKET, "name: real, adopt: true");
    cluster.settle();
    cluster.approve(BUCKET);
    cluster.settle();
    cluster.provision(BUCKET, "name: real");

    deleteNamespace();
    assertThat(cloud.resources).containsOnlyKeys("real");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatAnOrdinaryNamespaceOfTheSameNameLeftIsNotThrowaway(boolean isLedgerLost) {
    namespaces.create("pr");
    cluster.provision(BUCKET, "name: real");
    deleteNamespace();
    if (isLedgerLost) {
      cluster.ledgerStore.restore(Map.of(), cluster.ledgerOf(BUCKET));
    }

    preview(cluster, "");
    cluster.apply(BUCKET, "name: real");
    cluster.settle();
    if (!isLedgerLost) {
      cluster.approve(BUCKET);
    }
    cluster.provision(BUCKET, "name: real");

    deleteNamespace();
    assertThat(cloud.resources).containsOnlyKeys("real");
  }

  @Test
  void aServerThatHasBeenSharedIsNotThrowaway() {
    preview(cluster, "");
    cluster.provision("Database/pr/db", "");
    cluster.provision("Database/pr/db", "sharedWith: {}");
    cluster.provision("Database/pr/db", "");

    deleteNamespace();

    assertThat(cloud.resources).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"Read, 0", "ReadWrite, 1"})
  void norIsABucketThatOthersMayWriteTo(String level, int left) {
    preview(cluster, "");
    cluster.provision(BUCKET, "sharedWith: {level: " + level + "}");

    deleteNamespace();

    assertThat(cloud.resources).hasSize(left);
  }

  @Test
  void aLabelThatTheCreatorOnlyCameToShareDoesNotCount() {
    cluster.apply("Account/default", EPHEMERAL.formatted(""));
    namespaces.create("pr");
    cluster.pass(Duration.ofMinutes(5));
    namespaces.label("pr", "preview", true);
    namespaces.shareWithCreator("pr", "preview");

    cluster.provision(BUCKET, "");

    assertThat(isThrowaway(BUCKET)).isFalse();
  }

  @Test
  void aPlanRefusesARenameThatCouldLoseTheRaceWithTheDeletion() {
    preview(cluster, "");
    cluster.provision(BUCKET, "");

    var results =
        cluster.preview(
            "pr",
            List.of(
                new PlanRequest.Proposal("Bucket", "a", null),
                new PlanRequest.Proposal("Bucket", "b", "{}", "a")));

    assertThat(results.getFirst().error()).contains("It is throwaway", Annotations.MOVE_TO);
  }

  @Test
  void anUnfinishedMoveOutClearsTheMark() {
    preview(cluster, "");
    cluster.provision(BUCKET, "");
    cluster.annotate(BUCKET, Annotations.MOVE_TO, "shop/a");
    cluster.delete(BUCKET);
    cluster.settle();

    cluster.provision(BUCKET, "");

    assertThat(isThrowaway(BUCKET)).isFalse();
  }

  @Test
  void aSuspendedObjectIsRetainedAndDoesNotHoldUpItsNamespace() {
    preview(cluster, "");
    cluster.provision(BUCKET, "");
    cluster.apply(BUCKET, "suspend: true");

    deleteNamespace();

    assertThat(cloud.resources).hasSize(1);
  }

  @Test
  void aFormerNameThatOutlivesTheTtlLeavesNoRecord() {
    preview(cluster, "1h");
    cluster.provision(BUCKET, "");
    cluster.annotate(BUCKET, Annotations.MOVE_TO, "b");
    cluster.apply("Bucket/pr/b", "");
    cluster.annotate("Bucket/pr/b", Annotations.MOVED_FROM, "a");
    cluster.pass(Duration.ofHours(2));
    assertThat(cloud.resources).isEmpty();

    deleteNamespace();

    assertThat(ledgersIn(cluster)).isEmpty();
  }

  @Test
  void deletingTheCrdDestroysNothing() {
    preview(cluster, "");
    cluster.provision(BUCKET, "");

    cluster.deleteCrd("Bucket");
    cluster.settle();

    assertThat(cloud.resources).hasSize(1);
  }

  @Test
  void theTtlWarnsAndThenDeletesOnlyMarkedObjectsAndLetsNoneComeBack() {
    preview(cluster, "4h");
    cluster.provision(BUCKET, "");
    cluster.provision("Bucket/pr/kept", "deletionPolicy: Retain");
    cluster.provision("Bucket/pr/stalled", "");
    cluster.apply("Bucket/pr/stalled", "tags: {invalid: x}");
    assertThat(cluster.status(BUCKET).throwaway().deletedAt()).isEqualTo("2030-01-01T04:00:00Z");

    cluster.pass(Duration.ofMinutes(179));
    assertThat(cluster.events).noneMatch(it -> it.contains("Expiring"));
    cluster.pass(Duration.ofMinutes(60));
    assertThat(cluster.events).filteredOn(it -> it.startsWith("Bucket/a Expiring")).hasSize(1);
    assertThat(cloud.resources).hasSize(3);
    cluster.pass(Duration.ofMinutes(2));
    assertThat(cloud.resources).containsOnlyKeys(cluster.status("Bucket/pr/kept").name());

    cluster.apply(BUCKET, "");
    cluster.settle();
    assertThat(cluster.summary(BUCKET)).startsWith("Expired");
    assertThat(plan("b", "{}").error()).contains("The ttl of this namespace ended");
    namespaces.annotate("pr", Annotations.KEEP_UNTIL, "2030-01-02");
    cluster.settle();
    assertThat(cluster.status(BUCKET).throwaway().deletedAt()).isEqualTo("2030-01-03T00:00:00Z");
  }

  @Test
  void aShortenedTtlAndAnOperatorThatWasDownStillGiveNotice() {
    preview(cluster, "30d");
    cluster.provision(BUCKET, "");
    cluster.skip(Duration.ofHours(8));

    cluster.apply("Account/default", EPHEMERAL.formatted(", ttl: 30m"));
    cluster.pass(Duration.ofMinutes(119));
    assertThat(cluster.status(BUCKET).throwaway().deletedAt()).isEqualTo("2030-01-01T10:00:00Z");
    cluster.restart();
    cluster.pass(Duration.ofMinutes(2));

    assertThat(cloud.resources).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"label", "suspend", "typo", "resident", "move"})
  void theTtlWaitsWhileSomeoneMayMeanToKeepTheObject(String sign) {
    preview(cluster, "1h");
    cluster.provision("Database/pr/db", "");
    switch (sign) {
      case "label" -> namespaces.label("pr", "preview", false);
      case "suspend" -> cluster.apply("Database/pr/db", "suspend: true");
      case "typo" -> namespaces.annotate("pr", Annotations.KEEP_UNTIL, "next week");
      case "move" -> cluster.annotate("Database/pr/db", Annotations.MOVE_TO, "shop/db");
      default -> cluster.provision("LogicalDatabase/pr/app", "server: db, deletionPolicy: Retain");
    }

    cluster.pass(Duration.ofHours(3));

    assertThat(cluster.status("Database/pr/db").throwaway()).isEqualTo(new Status.Throwaway(null));
    assertThat(cloud.verbs()).doesNotContain(Verb.DESTROY);
  }

  @Test
  void aStandbyClusterDestroysNothing() {
    cluster.apply("Account/default", EPHEMERAL.formatted(", ttl: 1h") + ", state: {bucket: state}");
    namespaces.create("pr", "preview");
    cluster.provision(BUCKET, "");
    var standby = cluster.copy(false);
    standby.namespaces().create("pr", "preview");

    standby.pass(Duration.ofHours(3));
    assertThat(standby.summary(BUCKET)).startsWith("Standby");
    standby.namespaces().delete("pr");
    standby.settle();

    assertThat(standby.find(BUCKET)).isEmpty();
    assertThat(cloud.resources).hasSize(1);
  }
}
