package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.Status;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A database counts as being in its server, however it has come to name that. */
class ResidentsTest {
  private static final String SERVER = "Database/pr/db";
  private static final String RESIDENT = "LogicalDatabase/pr/orders";
  private static final String PRESET = "Preset/logicaldatabase.std";
  private static final String RETAIN = "deletionPolicy: Retain";
  private static final String DELETE = "deletionPolicy: Delete";

  enum Naming {
    SPEC,
    PRESET,
    FORMER_NAME
  }

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  @BeforeEach
  void offerPreviews() {
    cluster.apply(
        "Account/default",
        MemoryCluster.ACCOUNT
            + ", ephemeral: {namespaces: {matchLabels: {preview: 'yes'}}, ttl: 1h}");
  }

  private void provision(Naming naming, String server, String resident) {
    switch (naming) {
      case SPEC -> {
        cluster.provision(SERVER, server);
        cluster.provision(RESIDENT, "server: db, " + resident);
      }
      case PRESET -> {
        cluster.provision(SERVER, server);
        cluster.apply(PRESET, "defaults: {server: db}");
        cluster.provision(RESIDENT, "preset: std, " + resident);
      }
      case FORMER_NAME -> {
        cluster.provision("Database/pr/old", server);
        cluster.provision(RESIDENT, "server: old, " + resident);
        rename("Database/pr/old", SERVER, server);
        cluster.delete("Database/pr/old");
        cluster.settle();
      }
    }
  }

  private void rename(String from, String to, String spec) {
    cluster.annotate(from, Annotations.MOVE_TO, cluster.key(to).name());
    cluster.apply(to, spec);
    cluster.annotate(to, Annotations.MOVED_FROM, cluster.key(from).name());
    cluster.pass(Duration.ofMinutes(1));
    assertThat(cluster.summary(to)).startsWith("Proven");
  }

  @ParameterizedTest
  @EnumSource
  void theTtlSparesTheServerOfADatabaseThatIsKept(Naming naming) {
    cluster.namespaces().create("pr", "preview");
    provision(naming, "", RETAIN);

    cluster.pass(Duration.ofHours(3));

    assertThat(cluster.find(SERVER)).get().matches(it -> !it.isMarkedForDeletion());
    assertThat(cluster.summary(RESIDENT)).startsWith("Proven");
  }

  @ParameterizedTest
  @EnumSource
  void aThrowawayServerWaitsForItsDatabaseAndIsRetainedWithIt(Naming naming) {
    cluster.namespaces().create("pr", "preview");
    provision(naming, "", RETAIN);

    cluster.delete(SERVER);
    cluster.settle();
    assertThat(cluster.find(SERVER)).isPresent();
    assertThat(cluster.summary(SERVER)).startsWith("InUse").contains("LogicalDatabase pr/orders");

    cluster.delete(RESIDENT);
    cluster.settle();
    assertThat(cluster.find(SERVER)).isEmpty();
    assertThat(cloud.resources).hasSize(2);
  }

  @Test
  void aServerThatIsRetainedKeepsTheFormerNameByWhichItsDatabaseKnowsIt() {
    cluster.namespaces().create("pr", "preview");
    provision(Naming.FORMER_NAME, "", RETAIN);
    cluster.delete(RESIDENT);
    cluster.settle();
    var plan = cluster.preview("pr", List.of(new Proposal("Database", "db", null))).getFirst();
    assertThat(plan.note()).contains("is retained, since it holds the data");

    cluster.delete(SERVER);
    cluster.settle();

    assertThat(cluster.find(SERVER)).isEmpty();
    assertThat(cluster.ledgerStore.backup().keySet()).anyMatch(cluster.ledgerOf("Database/pr/old"));
  }

  @Test
  void aDatabaseWhoseLedgerCannotBeReadCountsAndDoesNotBreakItsServer() {
    cluster.namespaces().create("pr", "preview");
    provision(Naming.PRESET, "", RETAIN);
    cluster.ledgerStore.breakReads(cluster.ledgerOf(RESIDENT));

    cluster.skip(Duration.ofHours(2));
    cluster.reconcile(cluster.key(SERVER));

    assertThat(cluster.summary(SERVER)).startsWith("Proven");
    assertThat(cluster.status(SERVER).throwaway().deletedAt()).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatGoesWithItsDatabaseNeedsNoApproval(Naming naming) {
    cluster.namespaces().create("pr");
    provision(naming, DELETE, DELETE);

    cluster.namespaces().delete("pr");
    cluster.reconcile(cluster.key(SERVER));
    assertThat(cluster.summary(SERVER)).contains("the deletion of LogicalDatabase pr/orders");

    cluster.settle();
    assertThat(cloud.resources).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"SPEC", "PRESET"})
  void aDatabaseWhoseStatusHasBeenLostStillCounts(Naming naming) {
    cluster.namespaces().create("pr", "preview");
    provision(naming, "", "");
    cluster.setStatus(RESIDENT, Status.NONE);

    cluster.delete(SERVER);
    cluster.reconcile(cluster.key(SERVER));

    assertThat(cluster.find(SERVER)).isPresent();
    assertThat(cluster.summary(SERVER)).startsWith("InUse").contains("LogicalDatabase pr/orders");
  }

  @Test
  void aServerDoesNotWaitForADatabaseThatIsInAnother() {
    cluster.namespaces().create("pr", "preview");
    provision(Naming.SPEC, "", RETAIN);
    cluster.provision("Database/pr/other", "");
    cluster.provision("LogicalDatabase/pr/elsewhere", "server: other");

    cluster.delete(RESIDENT);
    cluster.delete(SERVER);
    cluster.settle();

    assertThat(cluster.find(SERVER)).isEmpty();
    assertThat(cloud.resources).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {RESIDENT, "LogicalDatabase/theirs"})
  void aServerThatIsHeldForADatabaseGoesAsSoonAsThatHas(String resident) {
    cluster.namespaces().create("pr");
    cluster.provision(SERVER, "sharedWith: {}, " + DELETE);
    cluster.provision(resident, "server: pr/db, " + DELETE);
    cluster.delete(SERVER);
    cluster.settle();
    assertThat(cluster.summary(SERVER)).startsWith("AwaitingApproval");

    cluster.delete(resident);
    cluster.settle();

    assertThat(cluster.find(SERVER)).isEmpty();
    assertThat(cloud.resources).isEmpty();
  }

  @Test
  void aThrowawayServerWaitsForADatabaseThatReachesItThroughASecret() {
    cluster.namespaces().create("pr", "preview");
    cluster.provision(SERVER, "");
    cluster.provision(RESIDENT, "serverSecret: " + cluster.status(SERVER).name());

    cluster.namespaces().delete("pr");
    cluster.reconcile(cluster.key(SERVER));
    cluster.settle();

    assertThat(cloud.resources).isEmpty();
  }

  @Test
  void anUnreadableLedgerOfADatabaseInAnotherServerHoldsNothingUp() {
    cluster.namespaces().create("pr", "preview");
    provision(Naming.SPEC, "", "");
    cluster.provision("Database/pr/other", "");
    cluster.ledgerStore.breakReads(cluster.ledgerOf(RESIDENT));

    cluster.delete("Database/pr/other");
    cluster.reconcile(cluster.key("Database/pr/other"));

    assertThat(cluster.find("Database/pr/other")).isEmpty();
  }

  @Test
  void aServerThatIsSharedWhileItWaitsIsNeverThrowawayAgain() {
    cluster.namespaces().create("pr", "preview");
    provision(Naming.SPEC, DELETE, "");
    cluster.delete(SERVER);
    cluster.delete(RESIDENT);

    cluster.apply(SERVER, "sharedWith: {}, " + DELETE);
    cluster.reconcile(cluster.key(SERVER));

    assertThat(cluster.summary(SERVER)).contains("Waiting for the deletion of");
    assertThat(cluster.ledgerStore.backup().keySet())
        .filteredOn(cluster.ledgerOf(SERVER))
        .singleElement()
        .matches(it -> !cluster.ledgers.open(it).entry().isThrowaway());
  }

  @Test
  void anotherNamespaceCannotHoldUpAPreviewByNamingItsServer() {
    cluster.namespaces().create("pr", "preview");
    cluster.provision(SERVER, "");
    cluster.provision("Database/own", "");
    cluster.provision("LogicalDatabase/theirs", "server: own");
    cluster.apply("LogicalDatabase/theirs", "server: pr/db");
    cluster.settle();

    cluster.namespaces().delete("pr");
    cluster.settle();

    assertThat(cluster.find(SERVER)).isEmpty();
    assertThat(cloud.resources).hasSize(2);
  }

  @Test
  void theFormerNameOfAThrowawayDatabaseDoesNotStopTheTtl() {
    cluster.namespaces().create("pr", "preview");
    provision(Naming.SPEC, "", "");
    rename(RESIDENT, "LogicalDatabase/pr/sales", "server: db");

    cluster.pass(Duration.ofHours(3));

    assertThat(cloud.resources).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"SPEC", "PRESET"})
  void dataStaysInAServerThatIsNoLongerSharedWithItsNamespace(Naming naming) {
    cluster.namespaces().create("pr", "preview");
    cluster.provision("Database/db", "sharedWith: {}");
    cluster.apply(PRESET, "defaults: {server: shop/db}");
    cluster.provision(RESIDENT, naming == Naming.SPEC ? "server: shop/db" : "preset: std");
    cluster.provision("Database/db", "");

    cluster.delete(RESIDENT);
    cluster.settle();

    assertThat(cluster.find(RESIDENT)).isEmpty();
    assertThat(cloud.resources).hasSize(2);
  }
}
