package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Renaming an object, and moving it to another namespace. */
class MoveTest {
  private static final String OLD = "Database/old";
  private static final String NEW = "Database/new";
  private static final String ELSEWHERE = "Database/billing/new";
  private static final String DELETES = "deletionPolicy: Delete";
  private static final Duration A_MINUTE = Duration.ofMinutes(1);

  private final MemoryCluster cluster = withBilling(MemoryCluster.withAccount());
  private final ScriptedCloud cloud = cluster.world.cloud;

  private static MemoryCluster withBilling(MemoryCluster cluster) {
    cluster.createNamespace("billing");
    return cluster;
  }

  private static String spelled(MemoryCluster cluster, String object) {
    return cluster.key(object).namespace() + "/" + cluster.key(object).name();
  }

  private static void offer(MemoryCluster cluster, String from, String to) {
    cluster.annotate(from, Annotations.MOVE_TO, spelled(cluster, to));
  }

  private static void claim(MemoryCluster cluster, String from, String to, String spec) {
    cluster.apply(to, spec);
    cluster.annotate(to, Annotations.MOVED_FROM, spelled(cluster, from));
  }

  private static void move(MemoryCluster cluster, String from, String to, String spec) {
    offer(cluster, from, to);
    claim(cluster, from, to, spec);
    cluster.settle();
  }

  /** The one resource is the new object's, and has the only password that it has ever had. */
  private static void assertMoved(MemoryCluster cluster, String to) {
    assertThat(cluster.summary(to)).startsWith("Proven");
    assertThat(cluster.world.cloud.verbs())
        .containsExactly(Verb.CREATE, Verb.SET_PASSWORD, Verb.UPDATE);
    assertThat(cluster.resource(to).owner).endsWith(cluster.key(to).namespace() + "/Database/new");
    assertThat(cluster.resource(to).passwords).containsExactly(cluster.secret(to).get("password"));
    assertThat(cluster.status(to).formerNames()).containsExactly("shop/old");
  }

  @ParameterizedTest
  @CsvSource({
    "Database/new, stays, false",
    "Database/new, goesLast, true",
    "Database/billing/new, goesFirst, true",
    "Database/billing/new, goesLast, false"
  })
  void theResourceMovesWhicheverWriteGoesWrong(String to, String oldObject, boolean remote) {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          withBilling(it)
              .apply(
                  "Account/default",
                  MemoryCluster.ACCOUNT + (remote ? ", state: {bucket: state}" : ""));
          it.provision(OLD, DELETES);
          offer(it, OLD, to);
          it.settle();
          if (oldObject.equals("goesFirst")) {
            it.delete(OLD);
          }
          claim(it, OLD, to, DELETES);
          if (oldObject.equals("goesLast")) {
            it.reconcile(it.key(to));
            it.delete(OLD);
          }
        },
        it -> {
          assertMoved(it, to);
          if (oldObject.equals("stays")) {
            assertThat(it.summary(OLD)).startsWith("Moved: It has moved to");
            it.world.faults.suspend(
                () -> {
                  it.delete(OLD);
                  it.settle();
                });
            assertMoved(it, to);
          }
          assertThat(it.find(OLD)).isEmpty();
        });
  }

  @Test
  void aRenameOfARetainedOrDepartingObjectNeedsOnlyTheNewAnnotation() {
    cluster.provision(OLD, DELETES);
    claim(cluster, OLD, NEW, "");
    cluster.settle();
    assertThat(cluster.summary(NEW)).startsWith("WaitingForDependency").contains("move-to: new");
    cluster.delete(OLD);
    cluster.settle();
    assertMoved(cluster, NEW);

    var bucket = cluster.provision("Bucket/a", "");
    cluster.delete("Bucket/a");
    cluster.settle();
    claim(cluster, "Bucket/a", "Bucket/b", "");
    cluster.settle();
    assertThat(cluster.resource("Bucket/b")).isSameAs(bucket);
  }

  @Test
  void noNamespaceCanTakeAResourceOrLearnThatItExists() {
    cluster.provision(OLD, "");
    cluster.provision("Database/kept", "");
    cluster.delete("Database/kept");
    cluster.provision("Database/promised", "");
    offer(cluster, "Database/promised", "Database/billing/other");
    int writes = cloud.writes.size();

    var answers = new HashSet<String>();
    for (var name : List.of("old", "kept", "promised", "absent")) {
      claim(cluster, "Database/" + name, ELSEWHERE, "");
      cluster.pass(A_MINUTE);
      answers.add(cluster.summary(ELSEWHERE).replace("shop/" + name, ""));
      var proposal = new PlanRequest.Proposal("Database", "new", "{}", "shop/" + name);
      assertThat(cluster.preview("billing", List.of(proposal)).getFirst().error())
          .startsWith("Waiting for");
    }

    assertThat(answers).singleElement().asString().startsWith("WaitingForDependency");
    assertThat(cluster.secret(ELSEWHERE)).isNull();
    assertThat(cloud.writes).hasSize(writes);
  }

  @Test
  void noNamespaceCanHaveAResourcePushedOnIt() {
    var own = cluster.provision(ELSEWHERE, "");
    cluster.provision(OLD, DELETES);
    offer(cluster, OLD, ELSEWHERE);
    cluster.settle();
    assertThat(cluster.summary(OLD)).startsWith("Proven").contains("is to move to");
    cluster.delete(OLD);
    cluster.check(ELSEWHERE);

    assertThat(cluster.resource(ELSEWHERE)).isSameAs(own);
    assertThat(cloud.resources).hasSize(2);
  }

  @Test
  void aLaterNamespaceOfEitherNameHasNoPartInAMove() {
    cluster.provision(OLD, "");
    offer(cluster, OLD, ELSEWHERE);
    cluster.delete(OLD);
    cluster.pass(A_MINUTE);
    cluster.createNamespace("billing");
    claim(cluster, OLD, ELSEWHERE, "");
    cluster.settle();
    assertThat(cluster.summary(ELSEWHERE)).startsWith("WaitingForDependency");

    cluster.createNamespace("shop");
    claim(cluster, OLD, NEW, "");
    cluster.apply(OLD, "");
    offer(cluster, OLD, NEW);
    cluster.settle();
    cluster.delete(OLD);
    cluster.settle();
    assertThat(cluster.summary(NEW)).startsWith("WaitingForDependency");
    assertThat(cloud.verbs()).containsExactly(Verb.CREATE, Verb.SET_PASSWORD);
  }

  @Test
  void aMoveThatCannotWorkLeavesTheOldObjectWorking() {
    var database = cluster.provision(OLD, "");
    cluster.provision("Database/taken", "");
    cluster.delete("Database/taken");
    cluster.settle();
    cluster.apply("Account/other", MemoryCluster.ACCOUNT);
    cluster.setSecret("given", Map.of("password", "AnotherPassword"));
    cluster.admit("billing", false);

    move(cluster, OLD, "Database/taken", "");
    assertThat(cluster.summary("Database/taken"))
        .startsWith("MoveRefused")
        .contains("resource of its own");
    move(cluster, OLD, ELSEWHERE, "");
    assertThat(cluster.summary(ELSEWHERE)).startsWith("NamespaceNotAdmitted");
    Map.of(
            "name: another", "this spec would have another",
            "account: other", "another Account",
            "passwordSecret: given", "another password",
            "drift: Report", "drift: Report")
        .forEach(
            (spec, why) -> {
              move(cluster, OLD, NEW, spec);
              assertThat(cluster.summary(NEW)).startsWith("MoveRefused").contains(why);
            });

    cluster.provision(OLD, "instanceClass: large");
    assertThat(database.settings).containsEntry("size", "large");
    assertThat(database.owner).endsWith("/old");
  }

  @Test
  void anOfferIsWithdrawnWhenTheNewObjectGoes() {
    var database = cluster.provision(OLD, "");
    offer(cluster, OLD, NEW);
    claim(cluster, OLD, NEW, "");
    cluster.reconcile(cluster.key(NEW));
    cluster.reconcile(cluster.key(OLD));
    assertThat(cluster.summary(OLD)).startsWith("Moving");

    cluster.delete(NEW);
    cluster.provision(OLD, "instanceClass: large");
    assertThat(database.settings).containsEntry("size", "large");
  }

  @Test
  void aRotationFinishesFirstAndALaterOneWaitsForThePodsOfTheOldName() {
    var cache = cluster.provision("Cache/old", "rotationGrace: 1s");
    cluster.rollPods("Cache/old");
    cluster.annotate("Cache/old", Annotations.ROTATE, "1");
    move(cluster, "Cache/old", "Cache/new", "rotationGrace: 1s");
    assertThat(cluster.summary("Cache/old")).startsWith("Rotating");
    assertThat(cluster.summary("Cache/new")).startsWith("Moving");
    cluster.rollPods("Cache/old");
    cluster.pass(A_MINUTE.multipliedBy(2));
    assertThat(cluster.summary("Cache/new")).startsWith("Proven");

    cluster.annotate("Cache/new", Annotations.ROTATE, "2");
    cluster.pass(Duration.ofMinutes(5));
    assertThat(cluster.secret("Cache/old")).isEqualTo(cluster.secret("Cache/new"));
    assertThat(cache.passwords).hasSize(2);
    cluster.rollPods("Cache/old");
    cluster.pass(A_MINUTE.multipliedBy(2));
    assertThat(cache.passwords).containsExactly(cluster.secret("Cache/new").get("password"));
  }

  @Test
  void aDeletedObjectKeepsItsSecretUntilItsPodsHaveGone() {
    cluster.provision(OLD, DELETES);
    cluster.rollPods(OLD);
    offer(cluster, OLD, NEW);
    cluster.delete(OLD);
    cluster.pass(A_MINUTE);
    claim(cluster, OLD, NEW, "");
    cluster.pass(Duration.ofHours(2));
    assertMoved(cluster, NEW);
    assertThat(cluster.summary(OLD)).startsWith("Moved").contains("Pod shop/app");
    assertThat(cluster.secret(OLD)).isEqualTo(cluster.secret(NEW));

    cluster.pods.clear();
    cluster.pass(A_MINUTE.multipliedBy(2));
    assertThat(cluster.find(OLD)).isEmpty();
  }

  @Test
  void theOldNamespaceNeverGetsALaterPassword() {
    cluster.provision(OLD, "");
    var before = cluster.secret(OLD);
    move(cluster, OLD, ELSEWHERE, "");
    assertThat(cluster.status(OLD).is(Status.AVAILABLE)).isTrue();

    cluster.annotate(ELSEWHERE, Annotations.ROTATE, "1");
    cluster.settle();
    assertThat(cluster.secret(OLD)).isEqualTo(before).isNotEqualTo(cluster.secret(ELSEWHERE));
    assertThat(cluster.status(OLD).is(Status.AVAILABLE)).isFalse();
  }

  @Test
  void aFormerNameGetsNothingAndDestroysNothingButCanTakeItsResourceBack() {
    var database = cluster.provision(OLD, "");
    move(cluster, OLD, NEW, "");
    cluster.delete(OLD);
    cluster.settle();

    cluster.apply(OLD, DELETES);
    cluster.settle();
    assertThat(cluster.summary(OLD)).startsWith("Moved").contains("chandler forget");
    assertThat(cluster.secret(OLD)).isNull();
    cluster.delete(OLD);
    cluster.settle();
    assertMoved(cluster, NEW);

    move(cluster, NEW, OLD, "");
    assertThat(cluster.resource(OLD)).isSameAs(database);
    assertThat(database.owner).endsWith("/old");
    assertThat(cluster.summary(NEW)).startsWith("Moved");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIdentityKeepsItsAccessWhicheverComesFirstAndWhicheverWriteGoesWrong(boolean editsFirst) {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          it.provision("Bucket/old", DELETES);
          var role = it.provision("Identity/app", "access: [{bucket: old, level: Read}]");
          offer(it, "Bucket/old", "Bucket/new");
          it.settle();
          it.world.faults.onWrite(() -> assertThat(role.settings.get("access")).isNotEmpty());
          it.delete("Bucket/old");
          if (editsFirst) {
            it.apply("Identity/app", "access: [{bucket: new, level: Read}]");
            it.settle();
          }
          claim(it, "Bucket/old", "Bucket/new", "");
        },
        it -> {
          assertThat(it.summary("Identity/app")).startsWith("Proven");
          assertThat(it.resource("Identity/app").settings)
              .containsEntry("access", editsFirst ? "new" : "old");
          assertThat(it.summary("Identity/app").contains("has moved to shop/new"))
              .isNotEqualTo(editsFirst);
        });
  }

  @Test
  void aUserInTheOldNamespaceNeedsSharingAndLosesItsAccessWhenThatEnds() {
    var moved = "Bucket/billing/new";
    cluster.provision("Bucket/old", "");
    var role = cluster.provision("Identity/app", "access: [{bucket: old, level: ReadWrite}]");

    move(cluster, "Bucket/old", moved, "");
    assertThat(cluster.summary(moved))
        .startsWith("MoveRefused")
        .contains("Identity shop/app uses it");
    move(cluster, "Bucket/old", moved, "sharedWith: {}");
    assertThat(cluster.summary(moved)).startsWith("MoveRefused").contains("needs ReadWrite");
    move(cluster, "Bucket/old", moved, "sharedWith: {level: ReadWrite}");
    cluster.delete("Bucket/old");
    cluster.settle();
    assertThat(cluster.summary("Identity/app")).startsWith("Proven");
    assertThat(role.settings).containsEntry("access", "old");

    cluster.provision(moved, "");
    assertThat(role.settings).containsEntry("access", "");
    cluster.delete(moved);
    cluster.pass(MemoryCluster.DRIFT_INTERVAL);
    assertThat(role.settings).containsEntry("access", "");
  }

  @ParameterizedTest
  @CsvSource({
    "Queue/work, Queue/jobs, 'subscriptions: [{topic: orders}]'",
    "Queue/work, Queue/billing/jobs, 'subscriptions: [{topic: shop/orders}]'",
    "Topic/orders, Topic/events, 'sharedWith: {}'",
    "Topic/orders, Topic/billing/events, 'sharedWith: {}'"
  })
  void aSubscriptionOutlastsTheMoveOfEitherEnd(String from, String to, String spec) {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          var topic = withBilling(it).provision("Topic/orders", "sharedWith: {}");
          it.provision("Queue/work", "subscriptions: [{topic: orders}]");
          it.world.faults.onWrite(() -> assertThat(topic.settings.get("subscribers")).isNotEmpty());
          offer(it, from, to);
          claim(it, from, to, spec);
        },
        it -> {
          var movesQueue = from.startsWith("Queue");
          var queue = movesQueue ? to : "Queue/work";
          var topic = movesQueue ? "Topic/orders" : to;
          assertThat(it.summary(queue)).startsWith("Proven");
          assertThat(it.status(topic).usedBy()).containsExactly(it.key(queue).toString());
          assertThat(it.resource(topic).settings)
              .containsEntry("subscribers", it.key(queue).name());
        });
  }

  @Test
  void whatIsPinnedStaysInItsNamespaceAndStaysPinnedWhenRenamed() {
    cluster.apply("Recipe/kms", "type: a, namespaces: {}");
    var key = "recipe: kms, " + DELETES;
    cluster.provision("Resource/key", key);
    cluster.provision("Queue/work", "kmsKey: key");

    move(cluster, "Resource/key", "Resource/billing/key", key);
    assertThat(cluster.summary("Resource/billing/key")).contains("only within one namespace");
    move(cluster, "Resource/key", "Resource/main", key);
    cluster.delete("Resource/key");
    cluster.delete("Resource/main");
    cluster.settle();
    assertThat(cluster.summary("Resource/main")).startsWith("InUse");
  }

  @Test
  void aStandbyMovesNothingAndFollowsTheOwnersMove() {
    cluster.apply("Account/default", MemoryCluster.ACCOUNT + ", state: {bucket: state}");
    cluster.provision(OLD, DELETES);
    var green = cluster.copy(false);
    green.settle();
    move(green, OLD, NEW, DELETES);
    assertThat(green.summary(NEW)).startsWith("Standby");
    assertThat(cloud.verbs()).doesNotContain(Verb.UPDATE);

    move(cluster, OLD, NEW, DELETES);
    green.pass(A_MINUTE);
    assertThat(green.secret(NEW)).isEqualTo(cluster.secret(NEW));
    green.takeOver();
    green.pass(A_MINUTE);
    green.delete(OLD);
    green.settle();
    assertMoved(green, NEW);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"theLedger", "aBackupFromBefore", "everything", "everythingButTheAnnotation"})
  void aMovedResourceIsFoundAgainAfterALoss(String lost) {
    var database = cluster.provision(OLD, "");
    var before = cluster.ledgerStore.backup();
    move(cluster, OLD, ELSEWHERE, "");
    cluster.delete(OLD);
    cluster.settle();

    var after = lost.startsWith("everything") ? cluster.copy(false) : cluster;
    switch (lost) {
      case "theLedger" -> cluster.ledgerStore.restore(Map.of(), cluster.ledgerOf(ELSEWHERE));
      case "aBackupFromBefore" -> cluster.ledgerStore.restore(before, _ -> true);
      case "everything" -> after.takeOver();
      default -> {
        after.annotate(ELSEWHERE, Annotations.MOVED_FROM, "shop/old");
        after.takeOver();
      }
    }
    after.pass(A_MINUTE);
    after.check(ELSEWHERE);

    assertThat(after.summary(ELSEWHERE)).startsWith("Proven");
    assertThat(cloud.resources.values()).containsExactly(database);
  }

  @Test
  void aForgedFormerNameIsNotBelieved() {
    cluster.provision(OLD, "");
    cluster.apply(ELSEWHERE, "");
    var forged = Map.of("name", cluster.status(OLD).name(), "formerNames", List.of("shop/old"));
    cluster.setStatus(ELSEWHERE, Json.convert(forged, Status.class));
    cluster.settle();

    assertThat(cluster.status(ELSEWHERE).formerNames()).isEmpty();
    assertThat(
            cluster.ledgers.open(cluster.key(ELSEWHERE), "111122223333").entry().saved().values())
        .noneMatch(it -> it.contains("old"));
  }

  @Test
  void aUserFollowsItsHostAndCannotBeGivenAnother() {
    var user = "DatabaseUser/reports";
    cluster.provision(OLD, "");
    cluster.provision("Database/other", "");
    var login = cluster.provision(user, "database: old");
    var secret = cluster.secret(user);
    var host = cluster.status(OLD).name();

    cluster.apply(user, "database: other");
    cluster.pass(A_MINUTE);
    assertThat(cluster.summary(user)).contains("spec.database: is fixed");
    offer(cluster, OLD, "Database/other");
    cluster.check(user);
    assertThat(cluster.summary(user)).contains("spec.database: is fixed");
    assertThat(cluster.secret(user)).isEqualTo(secret);

    offer(cluster, OLD, NEW);
    cluster.apply(user, "database: new");
    cluster.settle();
    claim(cluster, OLD, NEW, "");
    cluster.delete(OLD);
    cluster.pass(A_MINUTE);
    assertThat(cluster.summary(user)).startsWith("Proven").doesNotContain("has moved");
    assertThat(login.settings).containsEntry("host", host);
    assertThat(cluster.cleanUp(CleanupRequest.Operation.Forget, OLD, "").message())
        .contains("is free");
  }

  @Test
  void anApprovalThatTheNewNameOnceUsedDoesNotWorkAgain() {
    cluster.provision(NEW, DELETES);
    cluster.apply(NEW, DELETES + ", backupRetentionDays: 1");
    cluster.settle();
    cluster.approve(NEW);
    cluster.settle();
    cluster.delete(NEW);
    cluster.provision(OLD, "");
    move(cluster, OLD, NEW, "");

    assertThat(cluster.status(NEW).approvalsUsed()).isEqualTo(1);
  }

  @Test
  void aPlanShowsTheMoveAndWarnsOfAPruneThatWouldDestroy() {
    cluster.provision(OLD, DELETES);
    var proposals =
        List.of(
            new PlanRequest.Proposal("Database", "new", "{}", "old"),
            new PlanRequest.Proposal("Database", "old", null));
    int writes = cluster.world.faults.writes();

    var results = cluster.preview("shop", proposals);
    assertThat(results.getFirst().actions())
        .singleElement()
        .satisfies(it -> assertThat(it.fields().toString()).contains("chandler.dev/owner"));
    assertThat(results.getLast().error()).contains("would be destroyed", "move-to: new");
    assertThat(cluster.world.faults.writes()).isEqualTo(writes);

    offer(cluster, OLD, NEW);
    assertThat(cluster.preview("shop", proposals).getLast().note())
        .contains("moves to Database shop/new");
  }
}
