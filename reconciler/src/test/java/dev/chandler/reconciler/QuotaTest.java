package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.chandler.api.Annotations;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Status;
import dev.chandler.core.Change;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.quota.Tally;
import dev.chandler.reconciler.quota.TallyExpiry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An Account's caps on each namespace's totals. */
class QuotaTest {
  private static final String A = "Database/a";
  private static final String B = "Database/b";
  private static final String DELETES = "deletionPolicy: Delete";

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  private static void quotas(MemoryCluster cluster, String quotas) {
    cluster.apply("Account/default", MemoryCluster.ACCOUNT + ", quotas: [" + quotas + "]");
    cluster.settle();
  }

  private static void cap(MemoryCluster cluster, String max) {
    quotas(cluster, "{namespaces: {}, max: {" + max + "}}");
  }

  private String summaryAfter(String object, String fields) {
    cluster.apply(object, fields);
    cluster.settle();
    return cluster.summary(object);
  }

  private void delete(String object) {
    cluster.delete(object);
    cluster.settle();
  }

  @Test
  void aRefusalNamesTheFieldTheTotalAndTheCapAndEndsWhenThereIsRoom() {
    cap(cluster, "Database.storageGiB: 500");
    cluster.provision(A, "storageGiB: 450");

    assertThat(summaryAfter(B, "storageGiB: 100"))
        .startsWith(
            "OverQuota: spec.storageGiB: would raise the total of Database.storageGiB in namespace shop from 450 to 550, and Account default allows at most 500. Ask for less");
    assertThat(cloud.resources).hasSize(1);

    cluster.provision(A, "storageGiB: 400");
    assertThat(cluster.summary(B)).startsWith("Proven");
    assertThat(summaryAfter(A, "storageGiB: 401")).startsWith("OverQuota");
    assertThat(cluster.status(A).is(Status.AVAILABLE)).isTrue();

    cap(cluster, "Database.storageGiB: 501");
    assertThat(cluster.summary(A)).startsWith("Proven");
  }

  @Test
  void eachNamespaceHasItsOwnTotalsAndTheLowestCapThatSelectsIt() {
    cluster.createNamespace("dev");
    cluster.label("dev", Map.of("admitted", "yes", "tier", "dev"));
    quotas(
        cluster,
        "{namespaces: {matchLabels: {tier: dev}}, max: {Database: 1}}, {namespaces: {}, max: {Database: 2}}");
    Stream.of(A, B, "Database/dev/a", "Bucket/dev/b").forEach(it -> cluster.provision(it, ""));

    assertThat(summaryAfter("Database/c", "")).contains("from 2 to 3");
    assertThat(summaryAfter("Database/dev/b", "")).contains("from 1 to 2");
    cluster.admit("dev", true);
    cluster.settle();
    assertThat(cluster.summary("Database/dev/b")).startsWith("Proven");
  }

  @Test
  void aLoweredCapRefusesNothingThatRunsWhicheverIsReconciledFirst() {
    cluster.provision(A, "storageGiB: 400");
    cluster.provision(B, "storageGiB: 400");
    cluster.apply(
        "Account/default",
        MemoryCluster.ACCOUNT + ", quotas: [{namespaces: {}, max: {Database.storageGiB: 500}}]");
    cluster.reconcile(cluster.key("Account/default"));
    cluster.apply("Database/c", "");
    cluster.reconcile(cluster.key("Database/c"));
    cluster.settle();

    assertThat(cluster.summary("Database/c")).contains("from 800 to 820");
    assertThat(List.of(cluster.summary(A), cluster.summary(B)))
        .allMatch(it -> it.startsWith("Proven") && it.contains("allows at most 500"));
    assertThat(summaryAfter(A, "storageGiB: 300, tags: {a: b}")).startsWith("Proven");
    assertThat(summaryAfter(A, "storageGiB: 400")).startsWith("OverQuota");
  }

  @Test
  void aDeletionMakesRoomOnlyOnceTheResourceHasGone() {
    cap(cluster, "Database: 1");
    cluster.provision(A, DELETES);
    cloud.denied.add(cluster.status(A).name());
    delete(A);
    assertThat(summaryAfter(B, "")).startsWith("OverQuota");

    cloud.denied.clear();
    cluster.check(A);
    assertThat(cluster.summary(B)).startsWith("Proven");
  }

  @ParameterizedTest
  @EnumSource(CleanupRequest.Operation.class)
  void aRetainedResourceCountsUntilItsRecordIsDropped(CleanupRequest.Operation operation) {
    cluster.provision(A, "");
    delete(A);
    cap(cluster, "Database: 1");
    assertThat(summaryAfter(B, "")).startsWith("OverQuota");
    cluster.provision(A, "");
    delete(A);
    assertThat(cluster.summary(B)).startsWith("OverQuota");

    var plan = cluster.cleanUp(operation, A, "").planId();
    cluster.cleanUp(operation, A, "approve: '" + plan + "'");
    cluster.settle();
    assertThat(cluster.summary(B)).startsWith("Proven");
  }

  @Test
  void onlyThePlatformCanForgetAResourceThatAQuotaCounts() {
    cap(cluster, "Database: 1");
    List.of(A, "Bucket/a").forEach(it -> cluster.provision(it, ""));
    List.of(A, "Bucket/a").forEach(this::delete);

    var held = cluster.cleanUp(CleanupRequest.Operation.Forget, A, "");

    assertThat(held.outcome()).isEqualTo(CleanupRequest.Outcome.AwaitingApproval);
    assertThat(held.planId()).startsWith(Change.CLUSTER_WIDE);
    assertThat(held.actions()).anyMatch(it -> it.resource().contains("quota of Account default"));
    var unmarked = "approve: '" + held.planId().replace(Change.CLUSTER_WIDE, "") + "'";
    assertThat(cluster.cleanUp(CleanupRequest.Operation.Forget, A, unmarked).outcome())
        .isEqualTo(CleanupRequest.Outcome.AwaitingApproval);
    assertThat(summaryAfter(B, "")).startsWith("OverQuota");
    assertThat(cluster.cleanUp(CleanupRequest.Operation.Purge, A, "").planId())
        .doesNotStartWith(Change.CLUSTER_WIDE);
    assertThat(cluster.cleanUp(CleanupRequest.Operation.Forget, "Bucket/a", "").outcome())
        .as("with no cap on its kind")
        .isEqualTo(CleanupRequest.Outcome.Done);
  }

  @Test
  void aDeletionWakesTheRefusedObjectWhicheverWriteGoesWrong() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          cap(it, "Database: 1");
          it.provision(A, DELETES);
          it.apply(B, "");
          it.settle();
          it.delete(A);
        },
        it -> {
          assertThat(it.summary(B)).startsWith("Proven");
          assertThat(it.world.cloud.resources).hasSize(1);
          assertThat(it.find(A)).isEmpty();
        });
  }

  @Test
  void whatHappensWhileThereIsNoCapIsCountedWhenItComesBack() {
    cap(cluster, "Database: 2");
    cluster.provision(A, "");
    quotas(cluster, "");
    cluster.provision(B, "");
    delete(B);
    cap(cluster, "Database: 2");

    assertThat(summaryAfter("Database/c", "")).contains("from 2 to 3");
  }

  @Test
  void aStatusCannotBuyRoom() {
    cap(cluster, "Database: 1");
    cluster.provision(A, "");
    cluster.apply(B, "");
    cluster.setStatus(B, cluster.status(A));
    cluster.setStatus(A, Status.NONE);
    cluster.tallyStore.records.clear();
    cluster.reconcile(cluster.key(B));

    assertThat(cluster.summary(B)).startsWith("OverQuota");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRebuiltClusterKeepsAllThatRunsPastItsCap(boolean withLedgers) {
    cluster.provision(A, "");
    cluster.provision(B, "");
    cap(cluster, "Database: 1");
    var rebuilt = cluster.copy(withLedgers);
    rebuilt.settle();
    rebuilt.takeOver();
    rebuilt.pass(Duration.ofMinutes(1));
    rebuilt.apply("Database/c", "");
    rebuilt.settle();

    assertThat(List.of(rebuilt.summary(A), rebuilt.summary(B)))
        .allMatch(it -> it.startsWith("Proven"));
    assertThat(rebuilt.summary("Database/c")).contains("from 2 to 3");
  }

  @Test
  void anotherObjectsUnreadableLedgerHoldsUpOnlyWhatIsNew() {
    cluster.provision(A, DELETES);
    cluster.provision(B, "");
    cluster.ledgerStore.breakReads(cluster.ledgerOf(B));
    cap(cluster, "Database: 5");

    assertThat(summaryAfter(A, DELETES + ", tags: {a: b}")).startsWith("Proven");
    assertThat(summaryAfter("Database/c", "")).startsWith("Retrying");
    delete(A);
    assertThat(cluster.find(A)).isEmpty();
  }

  @Test
  void anAdoptionNeedsRoomAndABindingDoesNot() {
    cap(cluster, "Database: 0");
    cloud.create("old", Map.of(ScriptedCloud.ENGINE, "postgres", ScriptedCloud.RETENTION, "7"));

    assertThat(summaryAfter(A, "name: old, adopt: true, drift: Report")).doesNotContain("Quota");
    assertThat(summaryAfter(A, "name: old, adopt: true")).startsWith("OverQuota");
  }

  @Test
  void anAdoptionThatBecomesABindingGivesItsRoomBack() {
    cap(cluster, "Bucket: 1");
    cloud.create("old", Map.of(ScriptedCloud.RETENTION, "1"));
    assertThat(summaryAfter("Bucket/a", "name: old, adopt: true")).startsWith("AwaitingApproval");
    assertThat(summaryAfter("Bucket/b", "")).startsWith("OverQuota");

    cluster.apply("Bucket/a", "name: old, adopt: true, drift: Report");
    cluster.settle();
    cluster.approve("Bucket/a");
    cluster.settle();

    assertThat(cluster.secret("Bucket/a")).containsEntry("name", "old");
    assertThat(cluster.summary("Bucket/b")).startsWith("Proven");
  }

  @Test
  void anObjectThatOnlyReportsCountsWithWhatRunsForPlanAndOperatorAlike() {
    cap(cluster, "Database.storageGiB: 500");
    cluster.provision(A, "storageGiB: 200");
    var reporting =
        new PlanRequest.Proposal("Database", "a", "{\"storageGiB\": 900, \"drift\": \"Report\"}");

    assertThat(planErrors(reporting, sized("b", 300))).containsOnly("");
    assertThat(planErrors(reporting, sized("b", 301)).getLast()).contains("from 200 to 501");
    assertThat(summaryAfter(A, "storageGiB: 900, drift: Report")).doesNotContain("OverQuota");
    assertThat(summaryAfter(B, "storageGiB: 301")).contains("from 200 to 501");
    cluster.provision(B, "storageGiB: 300");
    assertThat(summaryAfter(A, "storageGiB: 900")).startsWith("OverQuota");
  }

  @Test
  void aRecountHoldsUpNeitherARepairNorADeletionThatRetains() {
    cap(cluster, "Database: 5");
    var resource = cluster.provision(A, "");
    cluster.provision(B, "");
    cluster.skip(NamespaceQuota.RECOUNT);
    var size = resource.settings.put("size", "drifted");
    cluster.delete(B);
    cluster.apply("Database/c", "");
    var others =
        Thread.ofVirtual()
            .unstarted(() -> Stream.of(A, B).map(cluster::key).forEach(cluster::reconcile));
    var endedMeanwhile = new AtomicBoolean();
    cluster.tallyStore.beforeWrite =
        () -> {
          cluster.tallyStore.beforeWrite = () -> {};
          others.start();
          Uninterruptibles.joinUninterruptibly(others, Duration.ofSeconds(10));
          endedMeanwhile.set(!others.isAlive());
        };

    cluster.reconcile(cluster.key("Database/c"));

    assertThat(endedMeanwhile).isTrue();
    assertThat(resource.settings).containsEntry("size", size);
    assertThat(cluster.find(B)).isEmpty();
  }

  @Test
  void aLedgerThatCannotBeReadJustAfterADeletionLeavesNoTally() {
    cap(cluster, "Database: 1");
    cluster.provision(A, DELETES);
    int reads = cluster.tallyStore.reads;
    // A deletion reads the tally only once the resource has gone.
    cluster.ledgerStore.breakReads(cluster.ledgerOf(A).and(_ -> cluster.tallyStore.reads > reads));
    delete(A);
    cluster.ledgerStore.breakReads(_ -> false);
    cluster.pass(Duration.ofMinutes(1));

    assertThat(cluster.find(A)).isEmpty();
    assertThat(cluster.tallyStore.records).isEmpty();
  }

  private void sweepTallies() {
    new TallyExpiry(
            cluster.tallyStore,
            () -> cluster.find("Account/default").stream().toList(),
            cluster.namespaces()::all)
        .sweep();
  }

  @Test
  void aTallyGoesOnceItsNamespaceOrItsCapHas() {
    var namespaces = cluster.namespaces();
    Stream.of("gone", "exempt").forEach(namespaces::create);
    var capped = "{namespaces: {matchExpressions: [{key: exempt, operator: DoesNotExist}]}, max: ";
    quotas(cluster, capped + "{Database: 1, Bucket: 1}}");
    Stream.of(A, "Bucket/a", "Database/gone/a", "Database/exempt/a")
        .forEach(it -> cluster.provision(it, ""));
    sweepTallies();
    assertThat(cluster.tallyStore.records).hasSize(4);

    namespaces.delete("gone");
    namespaces.label("exempt", "exempt", true);
    quotas(cluster, capped + "{Database: 1}}");
    namespaces.finishDeletions();
    sweepTallies();
    assertThat(cluster.tallyStore.records)
        .containsOnlyKeys(new Tally.Id("default", "shop", "Database"));

    namespaces.create("gone");
    assertThat(summaryAfter("Database/gone/b", "")).as("with a retained one").contains("1 to 2");
  }

  @Test
  void planWarnsOfAnUnusualSizeThatIsNewAndHasNoCap() {
    cluster.provision(A, "storageGiB: 5000");
    var huge = MemoryCluster.yaml("storageGiB: 5000");

    assertThat(cluster.preview(B, huge).note())
        .contains("warning: spec.storageGiB: makes Database.storageGiB 5000, and more than 4096");
    assertThat(cluster.preview(B, MemoryCluster.yaml("storageGiB: 4096")).note())
        .doesNotContain("unusual");
    assertThat(cluster.preview(A, huge).note()).doesNotContain("unusual");
    cap(cluster, "Database.storageGiB: 20000");
    assertThat(cluster.preview(B, huge).note()).doesNotContain("unusual");
  }

  private static void move(MemoryCluster cluster, String from, String to) {
    cluster.annotate(
        from, Annotations.MOVE_TO, cluster.key(to).namespace() + "/" + cluster.key(to).name());
    cluster.apply(to, "");
    cluster.annotate(to, Annotations.MOVED_FROM, "shop/" + cluster.key(from).name());
  }

  @Test
  void aRenameNeedsNoRoomAndLeavesOneShareWhicheverWriteGoesWrong() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          cap(it, "Database: 1");
          it.provision(A, "");
          move(it, A, B);
        },
        it ->
            it.world.faults.suspend(
                () -> {
                  assertThat(it.summary(B)).startsWith("Proven").doesNotContain("allows");
                  it.apply("Database/c", "");
                  it.settle();
                  assertThat(it.summary("Database/c")).contains("from 1 to 2");
                }));
  }

  @Test
  void aMoveNeedsRoomInItsNewNamespaceAndMakesRoomInItsOld() {
    var moved = "Database/billing/a";
    cluster.createNamespace("billing");
    cap(cluster, "Database: 1");
    cluster.provision("Database/billing/x", DELETES);
    cluster.provision(A, "");
    cluster.apply(B, "");
    move(cluster, A, moved);
    cluster.settle();

    assertThat(cluster.summary(moved)).startsWith("OverQuota");
    assertThat(
            cluster.preview(
                "billing", List.of(new PlanRequest.Proposal("Database", "a", "{}", "shop/a"))))
        .allMatch(it -> it.error().contains("in namespace billing from 1 to 2"));
    assertThat(cluster.status(A).is(Status.AVAILABLE)).isTrue();

    delete("Database/billing/x");
    assertThat(List.of(cluster.summary(moved), cluster.summary(B)))
        .allMatch(it -> it.startsWith("Proven"));
  }

  private List<String> planErrors(PlanRequest.Proposal... proposals) {
    return cluster.preview(MemoryCluster.NAMESPACE, List.of(proposals)).stream()
        .map(PlanRequest.Result::error)
        .toList();
  }

  private static PlanRequest.Proposal sized(String name, int storage) {
    return new PlanRequest.Proposal("Database", name, "{\"storageGiB\": " + storage + "}");
  }

  @Test
  void theObjectsOfOnePlanCountTogether() {
    cap(cluster, "Database.storageGiB: 500");
    cluster.provision(A, "storageGiB: 200, " + DELETES);
    cluster.provision("Database/kept", "storageGiB: 50");
    int writes = cluster.world.faults.writes();

    assertThat(planErrors(sized("b", 200), sized("c", 200), sized("d", 50)))
        .satisfiesExactly(
            it -> assertThat(it).isEmpty(),
            it -> assertThat(it).startsWith("spec.storageGiB").contains("from 450 to 650"),
            it -> assertThat(it).isEmpty());
    assertThat(planErrors(sized("b", 400), sized("a", 50))).containsOnly("");
    assertThat(planErrors(sized("b", 450), new PlanRequest.Proposal("Database", "a", null)))
        .containsOnly("");
    assertThat(
            planErrors(sized("b", 300), new PlanRequest.Proposal("Database", "kept", null))
                .getFirst())
        .contains("from 250 to 550");
    assertThat(planErrors(new PlanRequest.Proposal("Database", "z", "{\"storageGiB\": 450}", "a")))
        .containsOnly("");
    assertThat(cluster.world.faults.writes()).isEqualTo(writes);
  }

  @Test
  void aKindWithNoCapNeverTouchesATally() {
    cap(cluster, "Database: 1");
    cluster.provision("Bucket/a", DELETES);
    cluster.pass(Duration.ofHours(2));
    delete("Bucket/a");

    assertThat(cluster.tallyStore.reads).isZero();
  }
}
